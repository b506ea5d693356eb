import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const texts = ['mango', 'twin', 'Żółć 😀', 'twin', '"q", \\n', 'zebra', 'kiwi', 'fig', 'plum', 'lime', 'date', 'apple'];
  await b.add(...texts);
  let expected = texts.toReversed();
  await context.restart();
  await b.lists('Added 12 notes, restarted', expected);

  await b.remove('zebra');
  expected = expected.filter((text) => text !== 'zebra');
  await b.lists('Deleted zebra', expected);
  await context.restart();
  await b.lists('Deleted zebra, restarted', expected);

  await b.add('pear');
  await b.lists('Added pear after a restart', ['pear', ...expected]);
  await context.restart();
  await (await visitor(context)).lists('Added pear, restarted, came as another visitor', ['pear', ...expected]);
};
