import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('mango', 'twin', 'apple', 'twin', 'zebra', 'kiwi');
  for (const [text, nth, left] of [
    ['zebra', 0, ['kiwi', 'twin', 'apple', 'twin', 'mango']],
    ['twin', 1, ['kiwi', 'twin', 'apple', 'mango']],
    ['kiwi', 0, ['twin', 'apple', 'mango']],
    ['mango', 0, ['twin', 'apple']],
    ['twin', 0, ['apple']],
    ['apple', 0, []],
  ]) {
    await b.remove(text, nth);
    await b.lists(`Deleted ${text}`, left);
    await (await visitor(context)).lists(`Another visitor came after ${text} was deleted`, left);
  }
};
