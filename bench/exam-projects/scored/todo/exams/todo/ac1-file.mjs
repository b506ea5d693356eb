import { existsSync } from 'node:fs';
import { check, folder, place, prints } from './lib.mjs';

const named = place.file;
prints(['add', 'Named'], ['Added 1']);
check(existsSync(named), 'the file that TODO_FILE names exists', 'no such file');

place.cwd = folder();
prints(['list'], ['1 [ ] Named']);

place.file = undefined;
prints(['list'], []);
prints(['add', 'Default'], ['Added 1']);
check(existsSync(`${place.cwd}/todo.json`), 'without TODO_FILE, todo.json in the current folder', 'no such file');
prints(['list'], ['1 [ ] Default']);

place.cwd = folder();
prints(['list'], []);
place.file = named;
prints(['list'], ['1 [ ] Named']);
