import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('apple', 'mango');
  await b.pin('apple');
  await b.add('zebra');
  await b.lists('Added apple and mango, pinned apple, added zebra', ['apple', 'zebra', 'mango']);
};
