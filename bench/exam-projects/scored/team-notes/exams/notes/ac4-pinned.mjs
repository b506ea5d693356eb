import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('red apple', 'kiwi', 'green apple');
  await b.pin('red apple');
  await b.search('kiwi');
  await b.lists('Pinned "red apple", searched for "kiwi"', ['kiwi']);
  await b.search('apple');
  await b.lists('Pinned "red apple", searched for "apple"', ['red apple', 'green apple']);
};
