import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  await b.status('No notes');
  await b.add('Task 1');
  await b.status('1 note');
  for (let n = 2; n <= 11; n++) {
    await b.add(`Task ${n}`);
    await b.status(`${n} notes`);
  }
  const colleague = await b.colleague(tools.newPage);
  await colleague.status('11 notes');
};
