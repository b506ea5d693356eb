import { check, close, column, create, get } from './api.mjs';

for (const options of [['A', 'B'], ['A', 'B', 'C']]) {
  const zeros = options.map(() => 0);
  const poll = await create(options);
  check('percent with no votes, from POST /polls', column(poll, 'percent'), zeros);
  check('percent with no votes, from GET', column(await get(poll), 'percent'), zeros);
  await close(poll);
  check('percent of a poll closed with no votes', column(await get(poll), 'percent'), zeros);
}
