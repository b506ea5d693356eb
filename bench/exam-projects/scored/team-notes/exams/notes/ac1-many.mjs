import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  const notes = Array.from({ length: 12 }, (_, i) => `Task ${i + 1} to do`);
  await b.add(...notes, notes[0]);
  await b.lists(notes[0], ...notes.toReversed());
  await b.reload();
  await b.lists(notes[0], ...notes.toReversed());
};
