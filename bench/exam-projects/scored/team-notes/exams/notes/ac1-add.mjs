import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  const listed = [];
  for (const [text, how] of [['Milk', 'Add'], ['Zebra', 'Enter'], ['Apples', 'Add'], ['0', 'Enter']]) {
    await b.submit(text, how);
    listed.unshift(text);
    await b.lists(...listed);
    await b.fieldIsEmpty();
  }
  await b.reload();
  await b.lists(...listed);
};
