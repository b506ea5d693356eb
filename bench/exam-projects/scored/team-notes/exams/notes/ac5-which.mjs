import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('milk', 'bread', 'milk', 'cheese');
  await b.click('Delete', 'milk', 1);
  await b.lists('cheese', 'milk', 'bread');
  await b.search('bread');
  await b.lists('bread');
  await b.click('Delete', 'bread');
  await b.lists();
  await b.search('');
  await b.lists('cheese', 'milk');
  await b.reload();
  await b.lists('cheese', 'milk');
};
