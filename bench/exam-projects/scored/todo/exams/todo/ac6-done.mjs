import { ok, prints, refusesId, task } from './lib.mjs';

refusesId('done', '1');
prints(['add', 'First'], ['Added 1']);
const [b, c, d] = [task('Deleted'), task('Finished'), task('Dated', '2025-03-01')];
ok('rm', b.id);
ok('done', c.id);
for (const id of [b.id, String(Number(d.id) + 1), '999', '0', 'abc', '1abc', '1.5']) refusesId('done', id);
prints(['list', '--all'], ['1 [ ] First', c.done, d.open]);
