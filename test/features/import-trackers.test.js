import { expect, test } from 'vitest';
import { readBacklog } from '../../src/features/tasks/import/read.ts';

const read = (value, name = 'tasks.json') =>
  readBacklog(typeof value === 'string' ? value : JSON.stringify(value, null, 1), name).items;
const summary = (items) =>
  items.map(({ title, isFinished, after }) => [title, isFinished, ...after.map((one) => one.title ?? one.id)]);

const TASKS = [
  { id: 1, title: 'Store', status: 'done', subtasks: [{ id: 1, title: 'Table' }] },
  { id: 2, title: 'Page', status: 'in-progress', dependencies: [1], testStrategy: 'Open it' },
  {
    id: 3,
    title: 'Mail',
    status: 'pending',
    dependencies: ['1.1', 2],
    subtasks: [{ id: 1, title: 'Send', status: 'pending' }],
  },
  { id: 4, title: 'Fax', status: 'cancelled' },
];

test.each([{ master: { tasks: TASKS, metadata: {} } }, { tasks: TASKS }, TASKS].map((file) => [file]))(
  "Task Master's states, order and subtasks are read, tagged or not",
  (file) => {
    const items = read(file);
    expect(summary(items)).toEqual([
      ['Store', true],
      ['Page', false, 'Store'],
      ['Mail', false, 'Store', 'Page'],
      ['Fax', true],
    ]);
    expect(items.flatMap(({ details }) => details)).toEqual(['Step: Table', 'Test it so: Open it', 'Step: Send']);
  },
);

test("each tag's ids are its own", () => {
  const tag = (title) => ({ tasks: [{ id: 1, title }] });
  expect(read({ master: tag('One'), mail: tag('Two') }).map(({ origin }) => origin.scope)).toEqual(['master', 'mail']);
});

test('beads are read by priority, an epic stands for its children, and only blocking links order them', () => {
  const link = (id, type) => ({ depends_on_id: id, type });
  const beads = [
    { id: 'b-1', title: 'Shop', status: 'open', issue_type: 'epic', dependencies: [link('b-4', 'blocks')] },
    { id: 'b-2', title: 'Cart', status: 'open', dependencies: [link('b-1', 'parent-child'), link('b-5', 'related')] },
    { id: 'b-3', title: 'Launch', status: 'blocked', priority: 3, dependencies: [link('b-1', 'blocks')] },
    { id: 'b-4', title: 'Login', status: 'in_progress', priority: 0 },
    { id: 'b-5', title: 'Logo', status: 'closed' },
  ];
  const text = `${beads.map((bead) => JSON.stringify(bead)).join('\r\n')}\r\n`;
  const expected = [
    ['Login', false],
    ['Cart', false, 'Login'],
    ['Logo', true],
    ['Launch', false, 'Cart'],
  ];
  for (const name of ['issues.jsonl', 'stdin']) expect(summary(read(text, name))).toEqual(expected);
  expect(() => read(`${text}<<<<<<< HEAD\n`, 'issues.jsonl')).toThrow('issues.jsonl:6: this line is not');
});

test.each([
  ['userStories', { status: 'done' }, { dependencies: ['A'] }],
  ['userStories', { completed: true }, { blocked_by: 'A' }],
  ['tasks', { done: true }, { depends_on: ['A'] }],
  ['tasks', { state: 'Closed' }, { after: 'A' }],
])('in %s, %j and %j are not ignored', (key, done, waits) => {
  const items = read({
    [key]: [
      { id: 'A', title: 'One', ...done },
      { id: 'B', title: 'Two', ...waits },
    ],
  });
  expect(summary(items)).toEqual([
    ['One', true],
    ['Two', false, 'One'],
  ]);
});

test('a state or a dependency that is not understood is refused by name', () => {
  expect(() => read({ tasks: [{ title: 'One', status: 'kinda' }] })).toThrow('tasks.json:5: "status" is "kinda"');
  expect(() => read({ tasks: [{ title: 'One', needs: ['Two'] }] })).toThrow('"needs" names Two, which is no task');
});
