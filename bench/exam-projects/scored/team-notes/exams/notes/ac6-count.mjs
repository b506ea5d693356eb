import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const status = (n) => ['No notes', '1 note'][n] ?? `${n} notes`;
  const texts = [...'abcdefghijk'].map((letter) => `item ${letter}`);
  await b.says('Opened an empty board', 'No notes');
  for (const [i, text] of texts.entries()) {
    await b.add(text);
    await b.says(`Added ${i + 1}`, status(i + 1));
  }
  await (await visitor(context)).says('Another visitor loaded the page', '11 notes');
  for (const [i, text] of texts.entries()) {
    await b.remove(text);
    await b.says(`Deleted ${i + 1} of 11`, status(10 - i));
  }
};
