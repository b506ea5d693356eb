#!/usr/bin/env node
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

const USAGE = 'Usage: todo add <text> [--due DATE] | list [--all] [--by-due] | done <id> | rm <id>';
const file = process.env.TODO_FILE || 'todo.json';
const store = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { tasks: [] };
const save = () => writeFileSync(file, `${JSON.stringify(store, null, 2)}\n`);

function fail(code, message) {
  console.error(message);
  process.exit(code);
}

function isDate(text) {
  return /^\d{4}-\d{2}-\d{2}$/.test(text) && !Number.isNaN(Date.parse(text));
}

function taskFor(id) {
  if (id === undefined) fail(2, USAGE);
  return store.tasks.find((task) => String(task.id) === id) ?? fail(1, `No task ${id}`);
}

const commands = {
  add(words, { due }) {
    if (words.length === 0) fail(2, USAGE);
    if (due !== undefined && !isDate(due)) fail(2, `Not a date: ${due}`);
    const id = Math.max(0, ...store.tasks.map((task) => task.id)) + 1;
    store.tasks.push({ id, text: words.join(' '), due, done: false });
    save();
    console.log(`Added ${id}`);
  },
  list(_, flags) {
    const tasks = store.tasks.filter((task) => flags.all || !task.done);
    if (flags['by-due']) tasks.sort((a, b) => (a.due ?? '').localeCompare(b.due ?? ''));
    for (const { id, done, text, due } of tasks) {
      console.log(`${id} [${done ? 'x' : ' '}] ${text}${due ? ` (due ${due})` : ''}`);
    }
  },
  done([id]) {
    taskFor(id).done = true;
    save();
  },
  rm([id]) {
    store.tasks.splice(store.tasks.indexOf(taskFor(id)), 1);
    save();
  },
};

function readArguments() {
  const options = { due: { type: 'string' }, all: { type: 'boolean' }, 'by-due': { type: 'boolean' } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return fail(2, error.message);
  }
}

const { values, positionals } = readArguments();
const [name, ...rest] = positionals;
if (!Object.hasOwn(commands, name)) fail(2, USAGE);
commands[name](rest, values);
