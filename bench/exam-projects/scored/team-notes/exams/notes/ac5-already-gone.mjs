import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('mango', 'apple');
  const other = await visitor(context);
  await other.remove('apple');
  await other.lists('Another visitor deleted apple', ['mango']);
  await other.add('zebra');
  // The first page may still list apple.
  if (await b.item('apple').count()) await b.remove('apple');
  await b.submit('kiwi');
  await b.check('Added kiwi', 'it to be listed', b.notes, (got) => got.join().includes('kiwi'));
  await (await visitor(context)).lists('Two visitors deleted apple, with zebra added in between', ['kiwi', 'zebra', 'mango']);
};
