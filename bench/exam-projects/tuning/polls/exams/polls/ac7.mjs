import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { check, checkVotes, close, create, get, path, send, vote } from './api.mjs';

// What the API showed just before the last restart.
const file = `${process.env.VRALPHY_EXAM_DATA}/exam-snapshot.txt`;
const { last, polls } = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { polls: [] };
for (const poll of polls) {
  check(`poll ${poll.id} after step "${last}" and a restart`, await get(poll), poll);
}

const [first, second] = polls;
const steps = {
  async create() {
    polls.push(await create(['Wed', 'Mon', 'Fri']));
    polls.push(await create(['10', '2', '寿司'], 'Où "manger" 🍕?'));
    const ids = polls.map((poll) => poll.id);
    check(`number of different ids among ${ids}`, new Set(ids).size, ids.length);
  },
  async vote() {
    await vote(second, 'ann', '寿司');
    await Promise.all(['ann', 'bob', '__proto__'].map((voter) => vote(first, voter, 'Mon')));
  },
  async move() {
    await vote(first, 'ann', 'Fri');
    await vote(first, '__proto__', 'Wed');
    await checkVotes('after two of three voters from before the restart moved', first, [1, 1, 1]);
  },
  async close() {
    await close(first);
    check('closed, after closing', (await get(first)).closed, true);
  },
  async refused() {
    await vote(first, 'dee', 'Wed', 409);
    await send('POST', `${path(second)}/votes`, { voter: 'ann', option: 'Z' });
  },
  async end() {},
};
const step = process.argv[2];
await steps[step]();
writeFileSync(file, JSON.stringify({ last: step, polls: await Promise.all(polls.map(get)) }));
