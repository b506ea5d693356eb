import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread');
  await b.click('Delete', 'Apples');
  await b.lists('Bread');
  await b.restart();
  await b.lists('Bread');
  await b.click('Delete', 'Bread');
  await b.lists();
  await b.restart();
  await b.submit('Cheese');
  await b.lists('Cheese');
};
