import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('mango', 'apple', 'zebra', 'kiwi');
  await b.pin('apple');
  await b.pin('mango');
  const before = await b.notes();
  await context.restart();
  await b.lists('Pinned apple and mango, restarted', before);
  await b.unpin('apple');
  await context.restart();
  await b.lists('Unpinned apple, restarted', ['mango', 'kiwi', 'zebra', 'apple']);
};
