import { check, column, create, get, vote } from './api.mjs';

// 23 of 40 is exactly 57.5%: 58 by "half up" and by "half to even". 17 of 40 is 42.5%: 43 or 42.
const poll = await create(['A', 'B']);
for (let n = 0; n < 40; n++) await vote(poll, `voter${n}`, n < 23 ? 'A' : 'B');
const percents = column(await get(poll), 'percent');
check('percent for votes 23:17 (exactly 57.5% and 42.5%)', percents, [58, 43], [58, 42]);
