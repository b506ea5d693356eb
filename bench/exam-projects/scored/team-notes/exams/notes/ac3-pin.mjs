import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread', 'Cheese');
  await b.click('Pin', 'Bread');
  await b.lists('Bread', 'Cheese', 'Apples');
  await b.pinButtons('Unpin', 'Pin', 'Pin');
  await b.add('Dates');
  await b.lists('Bread', 'Dates', 'Cheese', 'Apples');
  await b.click('Unpin', 'Bread');
  await b.lists('Dates', 'Cheese', 'Bread', 'Apples');
  await b.pinButtons('Pin', 'Pin', 'Pin', 'Pin');
};
