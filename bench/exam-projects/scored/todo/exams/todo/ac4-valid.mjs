import { ok, prints, task } from './lib.mjs';

const dates = ['2025-03-01', '2024-02-29', '2000-02-29', '2025-02-28', '2025-04-30', '2025-01-01', '2025-12-31', '1969-07-20', '9999-12-31'];
const tasks = [...dates.map((date) => task('Pay rent', date)), task('No date')];
prints(['list'], tasks.map((t) => t.open));
ok('done', tasks[0].id);
prints(['list', '--all'], [tasks[0].done, ...tasks.slice(1).map((t) => t.open)]);
