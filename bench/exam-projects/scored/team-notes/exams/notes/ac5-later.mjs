import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread', 'Cheese');
  await b.click('Delete', 'Apples');
  await tools.eventually(async () => tools.assert.equal((await b.texts()).length, 2, 'Deleted one of 3 notes: expected 2 left'));
  await b.restart();
  await tools.eventually(async () => tools.assert.equal((await b.texts()).length, 2, 'Restarted: expected 2 notes'));
  // The order after a restart is the business of AC7.
  const before = (await b.texts()).map((text) => text.match(/Apples|Bread|Cheese/)[0]);
  await b.add('Dates');
  await b.click('Delete', 'Dates');
  await b.lists(...before);
  await b.reload();
  await b.lists(...before);
};
