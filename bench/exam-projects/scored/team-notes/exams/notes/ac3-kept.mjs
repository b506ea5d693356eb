import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread', 'Cheese');
  await b.click('Pin', 'Apples');
  await b.lists('Apples', 'Cheese', 'Bread');
  const colleague = await b.colleague(tools.newPage);
  await colleague.lists('Apples', 'Cheese', 'Bread');
  await b.restart();
  await b.lists('Apples', 'Cheese', 'Bread');
  await b.pinButtons('Unpin', 'Pin', 'Pin');
  await b.click('Unpin', 'Apples');
  await b.lists('Cheese', 'Bread', 'Apples');
};
