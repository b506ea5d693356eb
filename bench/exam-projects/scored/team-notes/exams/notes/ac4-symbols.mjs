import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('a.c', 'abc', 'f(x[0])', 'c++ *p', 'a < b && c', 'dir\\w 5%');
  for (const [query, expected] of [
    ['a.c', ['a.c']],
    ['(x[', ['f(x[0])']],
    ['C++', ['c++ *p']],
    ['< b &&', ['a < b && c']],
    ['*', ['c++ *p']],
    ['\\w', ['dir\\w 5%']],
    ['amp', []],
    ['%', ['dir\\w 5%']],
  ]) {
    await b.search(query);
    await b.lists(`Typed "${query}" in Search`, expected);
  }
};
