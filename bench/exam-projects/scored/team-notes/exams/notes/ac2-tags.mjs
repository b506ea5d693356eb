import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  const notes = ['<b>bold</b>', 'List<String> names', 'if (a<b && c>d) go()', 'keep <!-- this --> too'];
  await b.add(...notes);
  await b.lists(...notes.toReversed());
  await b.search('<');
  await b.lists(...notes.toReversed());
  await b.reload();
  await b.lists(...notes.toReversed());
};
