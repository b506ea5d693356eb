import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('mango', 'apple', 'zebra', 'kiwi');
  await b.pin('mango');
  await b.pin('zebra');
  // The spec leaves the order among pinned notes open.
  await b.check('Pinned mango and zebra', 'those two in any order, then kiwi, apple', b.notes,
    (got) => got.length === 4 && got[2].includes('kiwi') && got[3].includes('apple'));
  await b.unpin('zebra');
  await b.lists('Unpinned zebra, with mango still pinned', ['mango', 'kiwi', 'zebra', 'apple']);
  await b.unpin('mango');
  await b.lists('Unpinned both', ['kiwi', 'zebra', 'apple', 'mango']);
  await b.search('apple');
  await b.pin('apple');
  await b.search('');
  await b.lists('Pinned apple during a search, emptied Search', ['apple', 'kiwi', 'zebra', 'mango']);
};
