import { ok, prints, task } from './lib.mjs';

const [a, b, c] = [task('Same'), task('Same'), task('Other')];
ok('done', b.id);
prints(['list'], [a.open, c.open]);
prints(['list', '--all'], [a.open, b.done, c.open]);
ok('done', c.id);
ok('done', a.id);
prints(['list'], []);
prints(['list', '--all'], [a.done, b.done, c.done]);
const d = task('Later');
prints(['list'], [d.open]);
prints(['list', '--all'], [a.done, b.done, c.done, d.open]);
