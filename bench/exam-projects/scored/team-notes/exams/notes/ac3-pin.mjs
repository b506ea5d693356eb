import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const all = ['kiwi', 'zebra', 'apple', 'mango'];
  await b.add('mango', 'apple', 'zebra', 'kiwi');
  for (const text of ['mango', 'apple', 'kiwi']) {
    const pinned = [text, ...all.filter((other) => other !== text)];
    await b.pin(text);
    await b.lists(`Pinned ${text}`, pinned);
    await b.check(`Pinned ${text}`, '1 "Unpin" button', () => b.button(b.items, 'Unpin').count(), (got) => got === 1);
    await (await visitor(context)).lists(`Another visitor came after ${text} was pinned`, pinned);
    await b.unpin(text);
    await b.lists(`Unpinned ${text}`, all);
  }
  await b.pin('apple');
  await b.add('fig');
  await b.unpin('apple');
  await b.lists('Pinned apple, added fig, unpinned apple', ['fig', ...all]);
  await (await visitor(context)).lists('Another visitor came after the unpinning', ['fig', ...all]);
};
