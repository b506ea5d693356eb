// Runs the real command, in a new folder under $VRALPHY_EXAM_DATA.
import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';

const bin = resolve('bin/todo.js');
const history = [];
export const folder = () => mkdtempSync(join(resolve(process.env.VRALPHY_EXAM_DATA), 'todo-'));
const home = folder();
export const place = { cwd: home, file: join(home, 'tasks.json') };

export function run(...args) {
  const env = { ...process.env, TODO_FILE: place.file };
  if (!place.file) delete env.TODO_FILE;
  history.push(['todo', ...args.map((a) => (/^[\w.-]+$/.test(a) ? a : JSON.stringify(a)))].join(' '));
  return spawnSync(process.execPath, [bin, ...args], { cwd: place.cwd, env, encoding: 'utf8' });
}

export function check(passed, expected, came) {
  if (passed) return;
  console.log(`Did: ${history.at(-1)}\nExpected: ${expected}\nCame: ${came}`);
  console.log(`Before that:\n${history.slice(0, -1).join('\n') || '(nothing)'}`);
  process.exit(1);
}

export const show = (r) => `exit ${r.status}, stdout ${JSON.stringify(r.stdout)}, stderr ${JSON.stringify(r.stderr)}`;

export function ok(...args) {
  const r = run(...args);
  check(r.status === 0, 'exit 0', show(r));
  return r;
}

export function prints(args, lines) {
  const r = run(...args);
  const want = lines.map((line) => `${line}\n`).join('');
  check(r.status === 0 && r.stdout === want, `exit 0, stdout ${JSON.stringify(want)}`, show(r));
}

// Adds a task and returns the id that it was given.
export function add(text, due) {
  const r = run('add', text, ...(due ? ['--due', due] : []));
  const id = /^Added (\d+)\n$/.exec(r.stdout)?.[1];
  check(r.status === 0 && id, 'exit 0 and "Added <id>"', show(r));
  return id;
}

// Adds a task and returns its id, and its listed line when open and when done.
export function task(text, due) {
  const id = add(text, due);
  const rest = due ? `${text} (due ${due})` : text;
  return { id, open: `${id} [ ] ${rest}`, done: `${id} [x] ${rest}` };
}

export function refusesDue(...value) {
  const before = ok('list', '--all').stdout;
  const r = run('add', 'Bad', '--due', ...value);
  check(r.status === 2 && r.stderr.trim() && !/^Added \d/m.test(r.stdout), 'exit 2, a message on stderr, nothing added', show(r));
  prints(['list', '--all'], before.split('\n').slice(0, -1));
}

export function refusesId(command, id) {
  const before = ok('list', '--all').stdout;
  const r = run(command, id);
  check(r.status === 1 && r.stderr.trim() === `No task ${id}`, `exit 1 and "No task ${id}" on stderr`, show(r));
  prints(['list', '--all'], before.split('\n').slice(0, -1));
}
