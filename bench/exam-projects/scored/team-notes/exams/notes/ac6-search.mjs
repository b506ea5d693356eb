import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('red apple', 'green apple', 'kiwi');
  for (const [query, matches] of [['apple', ['green apple', 'red apple']], ['kiwi', ['kiwi']], ['nothing', []]]) {
    await b.search(query);
    await b.lists(`Typed "${query}" in Search`, matches);
    await b.says(`Searched for "${query}" on a board of 3 notes`, '3 notes');
  }
  await b.search('apple');
  await b.submit('mango');
  await b.says('Added a fourth note during a search', '4 notes');
  await b.search('apple');
  await b.remove('red apple');
  await b.says('Deleted one of 4 notes during a search', '3 notes');
};
