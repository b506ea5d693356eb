import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('buy milk', 'call the bank', 'milkshake day');
  await b.search('milk');
  await b.lists('milkshake day', 'buy milk');
  await b.search('l the b');
  await b.lists('call the bank');
  await b.search('milk buy');
  await b.lists();
  await b.search('');
  await b.lists('milkshake day', 'call the bank', 'buy milk');
};
