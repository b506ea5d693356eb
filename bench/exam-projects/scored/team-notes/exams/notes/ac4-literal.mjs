import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('run a.b()', 'run axb', 'c++ && d', 'delete old logs');
  for (const [text, note] of [['a.b', 'run a.b()'], ['c++', 'c++ && d'], ['(', 'run a.b()'], ['&&', 'c++ && d'], ['delete', 'delete old logs']]) {
    await b.search(text);
    await b.lists(note);
  }
};
