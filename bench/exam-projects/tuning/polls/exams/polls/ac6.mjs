import { check, checkVotes, close, create, get, path, send, vote } from './api.mjs';

const poll = await create(['A', 'B']);
const other = await create(['A', 'B']);
await vote(poll, 'ann', 'A');
const closed = { ...(await get(poll)), closed: true };
await close(poll);
check('poll after closing', await get(poll), closed);

for (const [voter, option] of [['bob', 'B'], ['ann', 'B'], ['ann', 'A']]) {
  await vote(poll, voter, option, 409);
  check(`closed poll after ${voter} voted ${option}`, await get(poll), closed);
}
// AC3 and AC6 both apply here, and the spec does not say which wins.
const answer = await send('POST', `${path(poll)}/votes`, { voter: 'ann', option: 'Z' });
check('status for an unknown option in a closed poll', answer.status, 409, 400);
await close(poll);
await vote(poll, 'cy', 'A', 409);
check('poll after closing twice', await get(poll), closed);

check('closed, of another poll', (await get(other)).closed, false);
await vote(other, 'bob', 'B');
await checkVotes('of another poll, still open', other, [0, 1]);

const empty = await create(['A', 'B']);
await close(empty);
check('closed, of a poll closed with no votes', (await get(empty)).closed, true);
await vote(empty, 'ann', 'A', 409);
await checkVotes('of a poll closed with no votes', empty, [0, 0]);
