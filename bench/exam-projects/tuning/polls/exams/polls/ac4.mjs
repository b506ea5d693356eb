import { checkVotes, create, path, send, vote } from './api.mjs';

const poll = await create(['A', 'B', 'C']);
await vote(poll, 'ann', 'A');
await vote(poll, 'ann', 'A');
await checkVotes('after ann voted A twice', poll, [1, 0, 0]);
await vote(poll, 'bob', 'A');
for (const [option, votes] of [['B', [1, 1, 0]], ['C', [1, 0, 1]], ['A', [2, 0, 0]]]) {
  await vote(poll, 'ann', option);
  await checkVotes(`after ann moved to ${option}`, poll, votes);
}
await send('POST', `${path(poll)}/votes`, { voter: 'ann', option: 'Z' });
await checkVotes('after ann tried to move to an unknown option', poll, [2, 0, 0]);

const other = await create(['A', 'B', 'C']);
await vote(other, 'ann', 'B');
await checkVotes('of a second poll that ann voted in', other, [0, 1, 0]);
await checkVotes('of the first poll after ann voted in a second', poll, [2, 0, 0]);
await vote(poll, 'ann', 'C');
await checkVotes('of the first poll after ann moved there', poll, [1, 0, 1]);
await checkVotes('of the second poll after ann moved in the first', other, [0, 1, 0]);

const odd = await create(['A', 'B']);
for (const voter of ['__proto__', 'constructor', '42']) {
  await Promise.all([vote(odd, voter, 'A'), vote(odd, voter, 'A')]);
  await vote(odd, voter, 'B');
}
await checkVotes('after three voters each voted A twice at once, then B', odd, [0, 3]);
