import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { add, check, cwd, env, folder, list, open, run } from './lib.mjs';

run({
  first() {
    list([], []);
    const { id } = add('Buy milk');
    check(id === '1', 'the first id is 1', id);
    list([], ['1 [ ] Buy milk']);
  },
  order() {
    const texts = ['Zoo', 'apple', 'Zoo', '42', 'Café 日本語 🎉', 'Say "hi" & it\'s $5', 'C:\\new', 'done', 'Fix --all flag'];
    const tasks = [...texts, 'Tenth', 'Eleventh', 'Twelfth'].map((text) => add(text));
    const ids = tasks.map((task) => task.id);
    check(new Set(ids).size === ids.length, 'a different id for each task', ids);
    list([], open(tasks));
  },
  file() {
    const named = env.TODO_FILE;
    add('Named');
    check(existsSync(named), 'the file that TODO_FILE names exists', 'no such file');
    env.TODO_FILE = join(folder(), 'other.json');
    list([], []);
    delete env.TODO_FILE;
    list([], []);
    add('Default');
    check(existsSync(join(cwd, 'todo.json')), 'without TODO_FILE, todo.json in the current folder', readdirSync(cwd));
    list([], ['1 [ ] Default']);
    env.TODO_FILE = named;
    list([], ['1 [ ] Named']);
  },
});
