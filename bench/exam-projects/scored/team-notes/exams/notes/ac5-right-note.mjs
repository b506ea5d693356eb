import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const texts = [...'abcdefghijkl'].map((letter) => `note ${letter}`);
  await b.add(...texts);
  let left = texts.toReversed();
  const without = (text) => (left = left.filter((other) => other !== text));

  await b.search('note a');
  await b.remove('note a');
  await b.search('');
  await b.lists('Deleted "note a" during a search, emptied Search', without('note a'));

  const other = await visitor(context);
  await other.remove('note k');
  await other.lists('Another visitor deleted "note k"', without('note k'));
  await b.remove('note e');
  await b.check('Deleted "note e"', 'it to be gone', b.notes, (got) => !got.join().includes('note e'));
  await (await visitor(context)).lists('Deleted "note e" from a page that was out of date', without('note e'));
};
