import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const texts = ['<b>bold</b>', 'List<String> names', 'if (a<b && c>d)', '<!-- todo -->', '</li><li>x', '<script>let a;</script>'];
  for (const text of texts) {
    await b.add(text);
    await b.showsExactly('Added a note', text);
  }
  const other = await visitor(context);
  for (const text of texts) await other.showsExactly('Another visitor loaded the page', text);
  await b.search('<String>');
  await b.showsExactly('Searched for "<String>"', 'List<String> names');
};
