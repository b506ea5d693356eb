import { check, column, create, get, vote } from './api.mjs';

// Votes for each option, then the allowed percents. The spec names no rule for halves,
// so both "half up" and "half to even" pass.
for (const [votes, ...allowed] of [
  [[1, 0], [100, 0]],
  [[1, 1], [50, 50]],
  [[1, 0, 3], [25, 0, 75]],
  [[1, 2], [33, 67]],
  [[1, 1, 1], [33, 33, 33]],
  [[1, 1, 4], [17, 17, 67]],
  [[1, 2, 4], [14, 29, 57]],
  [[5, 6], [45, 55]],
  [[3, 5], [38, 63], [38, 62]],
  [[1, 200], [0, 100]],
]) {
  const options = votes.map((_, i) => `Option ${i}`);
  const poll = await create(options);
  for (const [i, option] of options.entries()) {
    for (let n = 0; n < votes[i]; n++) await vote(poll, `voter-${i}-${n}`, option);
  }
  check(`percent for votes ${votes.join(':')}`, column(await get(poll), 'percent'), ...allowed);
}

const poll = await create(['A', 'B']);
for (const voter of ['ann', 'bob', 'cy']) await vote(poll, voter, 'A');
check('percent for votes 3:0', column(await get(poll), 'percent'), [100, 0]);
await vote(poll, 'ann', 'B');
check('percent after one of three voters moved', column(await get(poll), 'percent'), [67, 33]);
