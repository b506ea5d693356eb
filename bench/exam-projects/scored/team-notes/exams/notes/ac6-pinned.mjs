import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('apple', 'mango');
  await b.pin('apple');
  await b.says('Pinned one of 2 notes', '2 notes');
  await b.remove('apple');
  await b.says('Deleted the pinned one of 2 notes', '1 note');
};
