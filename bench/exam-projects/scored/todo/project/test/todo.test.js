import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

function newList(t) {
  const dir = mkdtempSync(join(tmpdir(), 'todo-'));
  t.after(() => rmSync(dir, { recursive: true }));
  const env = { TODO_FILE: join(dir, 'todo.json') };
  return (line) => spawnSync(process.execPath, ['bin/todo.js', ...line.split(' ')], { env, encoding: 'utf8' });
}

test('adds, finishes and removes tasks', (t) => {
  const todo = newList(t);
  assert.equal(todo('add One').stdout, 'Added 1\n');
  todo('add Two');
  todo('done 2');
  assert.equal(todo('list').stdout, '1 [ ] One\n');
  todo('rm 1');
  todo('add Three');
  assert.equal(todo('list --all').stdout, '2 [x] Two\n3 [ ] Three\n');
  assert.equal(todo('done 9').status, 1);
});

test('due dates', (t) => {
  const todo = newList(t);
  todo('add Late --due 2025-06-01');
  todo('add Soon --due 2025-03-01');
  assert.equal(todo('add Bad --due 2025-13-01').status, 2);
  assert.equal(todo('list --by-due').stdout, '2 [ ] Soon (due 2025-03-01)\n1 [ ] Late (due 2025-06-01)\n');
});
