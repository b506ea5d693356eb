// Runs the real command in an empty folder, and reports the commands run when a check fails.
import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const bin = resolve('bin/todo.js');
const history = [];
export const folder = () => mkdtempSync(join(process.env.VRALPHY_EXAM_DATA || tmpdir(), 'todo-'));
export const cwd = folder();
export const env = { ...process.env, TODO_FILE: join(folder(), 'tasks.json') };

export function check(ok, expected, got) {
  if (ok) return;
  console.log(`Ran: ${history.at(-1)}\nExpected: ${expected}\nGot: ${JSON.stringify(got)}`);
  console.log(`All commands, from an empty list:\n  ${history.join('\n  ')}`);
  process.exit(1);
}

export function todo(...args) {
  history.push(['todo', ...args.map((a) => (/^[\w-]+$/.test(a) ? a : JSON.stringify(a)))].join(' '));
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], { cwd, env, encoding: 'utf8' });
  return { status, stdout, stderr };
}

export function ok(...args) {
  const result = todo(...args);
  check(result.status === 0, 'exit 0', result);
  return result.stdout;
}

// Adds a task. Returns its id, and the lines that the spec gives for it when open and when done.
export function add(text, due) {
  const out = ok('add', text, ...(due ? ['--due', due] : []));
  const id = out.match(/^Added (\S+)\n?$/)?.[1];
  check(id, 'Added <id>', out);
  const rest = due ? `${text} (due ${due})` : text;
  return { id, open: `${id} [ ] ${rest}`, done: `${id} [x] ${rest}` };
}

export function list(flags, lines) {
  const out = ok('list', ...flags);
  const want = lines.map((line) => `${line}\n`).join('');
  check(out === want || out === want.slice(0, -1), JSON.stringify(want), out);
}

export const open = (tasks) => tasks.map((task) => task.open);

// Runs the scenario that the command line names.
export const run = (scenarios) => scenarios[process.argv[2]]();
