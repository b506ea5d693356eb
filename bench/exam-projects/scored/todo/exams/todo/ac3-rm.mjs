import { ok, prints, task } from './lib.mjs';

let tasks = Array.from({ length: 12 }, () => task('Same'));
for (const gone of [tasks[1], tasks[0], tasks[11], tasks[9]]) {
  ok('rm', gone.id);
  tasks = tasks.filter((t) => t !== gone);
  prints(['list'], tasks.map((t) => t.open));
  prints(['list', '--all'], tasks.map((t) => t.open));
}
