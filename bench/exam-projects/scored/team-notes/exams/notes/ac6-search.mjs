import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('apples', 'bread', 'cheese');
  await b.search('zzz');
  await b.lists();
  await b.status('3 notes');
  await b.search('bread');
  await b.lists('bread');
  await b.status('3 notes');
  await b.click('Delete', 'bread');
  await b.status('2 notes');
};
