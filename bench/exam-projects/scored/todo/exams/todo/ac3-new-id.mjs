import { add, check, ok, prints } from './lib.mjs';

const given = [];
function addNew() {
  const id = add('Task');
  check(!given.includes(id), `an id not given out before (not ${given.join(', ')})`, `Added ${id}`);
  given.push(id);
  return id;
}

const [a, b, c] = [addNew(), addNew(), addNew()];
ok('rm', a);
const d = addNew();
ok('rm', d);
const e = addNew();
for (const id of [e, c, b]) ok('rm', id);
prints(['list', '--all'], []);
ok('done', addNew());
addNew();
