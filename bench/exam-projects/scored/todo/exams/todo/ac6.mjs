import { existsSync, readFileSync } from 'node:fs';
import { add, check, env, list, ok, run, todo } from './lib.mjs';

const stored = () => (existsSync(env.TODO_FILE) ? readFileSync(env.TODO_FILE, 'utf8') : null);

function missing(id, lines) {
  for (const command of ['done', 'rm']) {
    const before = stored();
    const result = todo(command, id);
    check(result.status === 1 && result.stderr.trim() === `No task ${id}`, `exit 1, "No task ${id}" on stderr`, result);
    check(stored() === before, `the file is unchanged: ${JSON.stringify(before)}`, stored());
    list(['--all'], lines);
  }
}

run({
  unknown() {
    missing('1', []);
    const [a, b] = [add('Wash'), add('Cook')];
    ok('done', a.id);
    for (const id of ['3', '99', '0'].filter((id) => id !== b.id)) missing(id, [a.done, b.open]);
  },
  removed() {
    const [a, b, c] = [add('Wash'), add('Cook'), add('Shop')];
    ok('rm', b.id);
    missing(b.id, [a.open, c.open]);
  },
  malformed() {
    const [a, b] = [add('Wash'), add('Cook')];
    for (const id of ['abc', 'Wash', '1x', '1.5']) missing(id, [a.open, b.open]);
  },
});
