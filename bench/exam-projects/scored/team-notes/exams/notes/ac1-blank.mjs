import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Milk');
  for (const how of ['Add', 'Enter']) {
    for (const text of ['', ' ', '     ']) await b.submit(text, how);
  }
  await b.submit('Bread');
  await b.lists('Bread', 'Milk');
  await b.reload();
  await b.lists('Bread', 'Milk');
};
