import { ok, prints, task } from './lib.mjs';

const [c, b, a] = ['2025-03-03', '2025-03-02', '2025-03-01'].map((date) => task('Task', date));
ok('done', b.id);
prints(['list', '--by-due'], [a.open, c.open]);
prints(['list', '--all', '--by-due'], [a.open, b.done, c.open]);
prints(['list', '--by-due', '--all'], [a.open, b.done, c.open]);
