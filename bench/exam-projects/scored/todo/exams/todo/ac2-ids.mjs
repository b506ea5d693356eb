import { ok, prints, task } from './lib.mjs';

const [first, ...rest] = Array.from({ length: 12 }, (_, i) => task(`Task ${i + 1}`));
ok('rm', first.id);
const finished = [rest[1], rest[10]];
for (const t of finished) ok('done', t.id);
prints(['list'], rest.filter((t) => !finished.includes(t)).map((t) => t.open));
prints(['list', '--all'], rest.map((t) => (finished.includes(t) ? t.done : t.open)));
