import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.add('Apples', 'Bread', 'Cheese');
  const colleague = await b.colleague(tools.newPage);
  await colleague.lists('Cheese', 'Bread', 'Apples');
  await b.click('Delete', 'Bread');
  await b.lists('Cheese', 'Apples');
  await b.add('Dates');
  await colleague.click('Delete', 'Apples');
  await tools.eventually(async () => {
    tools.assert.doesNotMatch((await colleague.texts()).join(), /Apples/, 'A colleague deleted "Apples": expected it gone, but it is still listed');
  });
  for (const visitor of [colleague, b]) {
    await visitor.reload();
    await visitor.lists('Dates', 'Cheese');
  }
};
