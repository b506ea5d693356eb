import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const texts = ['a &lt; b &amp;&amp; c', '&#65; &nbsp; &quot;', '/list?page=1&copy=2'];
  for (const text of texts) {
    await b.add(text);
    await b.showsExactly('Added a note', text);
  }
  const other = await visitor(context);
  for (const text of texts) await other.showsExactly('Another visitor loaded the page', text);
};
