import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('mango');
  await b.remove('mango');
  await b.lists('Deleted the only note', []);
  await context.restart();
  await b.submit('apple');
  await b.lists('Deleted the only note, restarted, added apple', ['apple']);
  await context.restart();
  await b.lists('Restarted again', ['apple']);
};
