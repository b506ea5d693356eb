import { add, check, list, ok, run } from './lib.mjs';

function addNew(text, earlier) {
  const task = add(text);
  const used = earlier.map(({ id }) => id);
  check(!used.includes(task.id), `an id never given out before (not ${used.join(', ')})`, `Added ${task.id}`);
  return task;
}

run({
  keep() {
    const [a, b, c, d] = [add('Wash'), add('Cook'), add('Shop'), add('Pay', '2025-03-01')];
    ok('rm', b.id);
    list([], [a.open, c.open, d.open]);
    ok('done', c.id);
    ok('rm', a.id);
    list(['--all'], [c.done, d.open]);
    const e = addNew('Read', [a, b, c, d]);
    ok('rm', d.id);
    list(['--all'], [c.done, e.open]);
  },
  newest() {
    const [a, b] = [add('Wash'), add('Cook')];
    ok('rm', b.id);
    const c = addNew('Shop', [a, b]);
    list(['--all'], [a.open, c.open]);
  },
  emptied() {
    const [a, b] = [add('Wash'), add('Cook')];
    ok('rm', a.id);
    ok('rm', b.id);
    list(['--all'], []);
    const c = addNew('Shop', [a, b]);
    ok('rm', c.id);
    list(['--all'], [addNew('Read', [a, b, c]).open]);
  },
});
