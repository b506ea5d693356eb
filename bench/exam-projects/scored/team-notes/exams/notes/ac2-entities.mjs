import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  const notes = ['use &lt; and &amp; here', 'the &#65; code', '/list?a=1&copy=2'];
  await b.add(...notes);
  await b.lists(...notes.toReversed());
  await b.reload();
  await b.lists(...notes.toReversed());
};
