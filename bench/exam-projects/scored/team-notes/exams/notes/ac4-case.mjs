import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Buy Milk', 'MILK is off', 'oat milk', 'Éclair day');
  for (const text of ['milk', 'MILK', 'mIlK']) {
    await b.search(text);
    await b.lists('oat milk', 'MILK is off', 'Buy Milk');
  }
  for (const text of ['éclair', 'ÉCLAIR']) {
    await b.search(text);
    await b.lists('Éclair day');
  }
};
