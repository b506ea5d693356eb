import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread', 'Cheese', 'Dates');
  await b.click('Pin', 'Apples');
  await b.lists('Apples', 'Dates', 'Cheese', 'Bread');
  await b.search('Bread');
  await b.lists('Bread');
  await b.click('Pin', 'Bread');
  await b.pinButtons('Unpin');
  await b.search('');
  // The spec leaves the order among pinned notes open.
  await b.pinButtons('Unpin', 'Unpin', 'Pin', 'Pin');
  await b.click('Unpin', 'Apples');
  await b.lists('Bread', 'Dates', 'Cheese', 'Apples');
  await b.click('Unpin', 'Bread');
  await b.lists('Dates', 'Cheese', 'Bread', 'Apples');
};
