import { answers, check, checkVotes, column, create, get, path, vote } from './api.mjs';

const poll = await create(['Pizza', 'Sushi', 'Tacos']);
const other = await create(['Pizza', 'Soup']);
await vote(poll, 'ann', 'Tacos');
await checkVotes('after one vote', poll, [0, 0, 1]);
await vote(poll, 'bob', 'Pizza');
await vote(poll, 'cy', 'Tacos');
await checkVotes('after three voters', poll, [1, 0, 2]);
check('order of options after voting', column(await get(poll), 'option'), ['Pizza', 'Sushi', 'Tacos']);
await checkVotes('of a poll that nobody voted in', other, [0, 0]);

for (const option of ['Soup', 'Piz', '', 'constructor', '__proto__', 99, null, undefined]) {
  await vote(poll, 'dee', option, 400);
}
await answers(400, 'POST', `${path(poll)}/votes`, '{"voter":');
await checkVotes('after refused votes', poll, [1, 0, 2]);
await vote(poll, 'dee', 'Sushi');
await checkVotes('after a refused voter tried again', poll, [1, 1, 2]);

const odd = await create(['1', '0', '__proto__', '寿司']);
await vote(odd, 'constructor', '0');
await vote(odd, '__proto__', '__proto__');
await vote(odd, 'Zoë', '寿司');
await checkVotes('with unusual names', odd, [0, 1, 1, 1]);

await Promise.all(Array.from({ length: 20 }, (_, i) => vote(other, `voter${i}`, 'Soup')));
await checkVotes('after 20 voters at once', other, [0, 20]);
