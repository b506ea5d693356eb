import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread', 'Cheese');
  for (const [text, status] of [['Bread', '2 notes'], ['Apples', '1 note'], ['Cheese', 'No notes']]) {
    await b.click('Delete', text);
    await b.status(status);
  }
};
