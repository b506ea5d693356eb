import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  const notes = ['Milk', 'Größe 🎉 "a", \\n', 'Milk', ...Array.from({ length: 9 }, (_, i) => `Task ${i + 1}`)];
  await b.add(...notes);
  await b.lists(...notes.toReversed());
  await b.restart();
  await b.lists(...notes.toReversed());
  await b.add('Bread');
  await b.restart();
  await b.lists('Bread', ...notes.toReversed());
};
