import { add, list, ok, open, run } from './lib.mjs';

run({
  place() {
    const [a, b, c] = [add('Wash'), add('Pay rent', '2025-03-01'), add('Cook')];
    ok('done', b.id);
    list([], [a.open, c.open]);
    list(['--all'], [a.open, b.done, c.open]);
  },
  every() {
    const [a, b] = [add('Wash'), add('Cook')];
    ok('done', b.id);
    ok('done', a.id);
    list([], []);
    list(['--all'], [a.done, b.done]);
    const c = add('Shop');
    list([], [c.open]);
    list(['--all'], [a.done, b.done, c.open]);
  },
  many() {
    const tasks = Array.from({ length: 12 }, () => add('Same text'));
    const finished = [tasks[10], tasks[0]];
    for (const task of finished) ok('done', task.id);
    list([], open(tasks.filter((task) => !finished.includes(task))));
    list(['--all'], tasks.map((task) => (finished.includes(task) ? task.done : task.open)));
  },
});
