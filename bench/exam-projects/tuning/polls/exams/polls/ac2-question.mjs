import { answers, create } from './api.mjs';

await create(['A', 'B'], 'Q');
await create(['A', 'B'], '  Padded?  ');
await create(['A', 'B'], '0');
for (const question of [undefined, null, '', ' ', '    ', '\t\r\n', '\u00a0', [], {}]) {
  await answers(400, 'POST', '/polls', { question, options: ['A', 'B'] });
}
for (const body of [undefined, '{}', '[]', 'null', '7', '{"question":']) {
  await answers(400, 'POST', '/polls', body);
}
await create(['A', 'B']);
