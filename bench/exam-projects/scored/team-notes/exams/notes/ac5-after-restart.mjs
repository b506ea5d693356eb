import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('mango', 'apple', 'zebra');
  await b.remove('mango');
  await b.lists('Deleted mango', ['zebra', 'apple']);
  await context.restart();
  await b.lists('Restarted the server', ['zebra', 'apple']);
  await b.add('kiwi', 'fig');
  await b.remove('kiwi');
  await b.lists('Restarted, added kiwi and fig, deleted kiwi', ['fig', 'zebra', 'apple']);
  await b.remove('fig');
  await b.lists('Then deleted fig', ['zebra', 'apple']);
};
