import assert from 'node:assert/strict';

export const kind = 'cli';
export const command = ['node', 'bin/todo.js'];

const [, file] = command;

export const faults = {
  AC3: {
    what: 'After the newest task is removed, its id is given out again.',
    fix: {
      file,
      from: 'Math.max(0, ...store.tasks.map((task) => task.id)) + 1',
      to: '(store.lastId = (store.lastId ?? 0) + 1)',
    },
  },
  AC4: {
    what: 'A day that the month does not have, such as 30 February, is accepted.',
    fix: { file, from: '!Number.isNaN(Date.parse(text))', to: 'new Date(text).toJSON()?.startsWith(text)' },
  },
  AC5: {
    what: 'Tasks with no date come first.',
    fix: { file, from: "(a.due ?? '').localeCompare(b.due ?? '')", to: "(a.due ?? 'z').localeCompare(b.due ?? 'z')" },
  },
};

/** Runs each line, and gives the result of the last. */
const after = (run, ...lines) => lines.map((line) => run(line.split(' '))).at(-1);

export const probes = {
  AC1({ run }) {
    assert.equal(run(['list']).stdout, '');
    assert.equal(run(['add', 'Say "hé"']).stdout, 'Added 1\n');
    assert.deepEqual(after(run, 'add A', 'list').lines, ['1 [ ] Say "hé"', '2 [ ] A']);
  },
  AC2({ run }) {
    assert.deepEqual(after(run, 'add A', 'add B', 'done 1', 'done 1', 'list').lines, ['2 [ ] B']);
    assert.deepEqual(after(run, 'list --all').lines, ['1 [x] A', '2 [ ] B']);
  },
  AC3: ({ run }) =>
    assert.deepEqual(after(run, 'add A', 'add B', 'rm 2', 'add C', 'list').lines, ['1 [ ] A', '3 [ ] C']),
  AC4({ run }) {
    for (const due of ['2025-02-30', '2025-1-1', 'soon']) assert.equal(run(['add', 'A', '--due', due]).status, 2);
    assert.deepEqual(after(run, 'add A --due 2024-02-29', 'list').lines, ['1 [ ] A (due 2024-02-29)']);
  },
  AC5({ run }) {
    const { lines } = after(run, 'add A', 'add B --due 2025-02-01', 'add C --due 2025-01-01', 'add D', 'list --by-due');
    assert.equal(lines.map((line) => line[0]).join(''), '3214');
  },
  AC6({ run }) {
    run(['add', 'A']);
    for (const [verb, id] of [
      ['done', '2'],
      ['rm', '0'],
      ['rm', '1x'],
    ]) {
      const { status, stderr } = run([verb, id]);
      assert.deepEqual([status, stderr], [1, `No task ${id}\n`]);
    }
    assert.deepEqual(run(['list']).lines, ['1 [ ] A']);
  },
};
