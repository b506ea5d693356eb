import { answers, create } from './api.mjs';

await create(['A', 'B']);
await create(['A', 'AA', 'AAA']);
for (const options of [
  undefined,
  null,
  'AB',
  2,
  { 0: 'A', 1: 'B', length: 2 },
  [],
  ['A'],
  ['A', 'A'],
  ['A', 'A', 'B'],
  ['A', 'B', 'A'],
  ['A', 'B', 'C', 'C'],
  ['__proto__', 'B', '__proto__'],
]) {
  await answers(400, 'POST', '/polls', { question: 'Lunch?', options });
}
