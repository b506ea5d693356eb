import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { check, cwd, run } from './lib.mjs';

function refuses(args, name) {
  const result = run(args, { 'good.txt': 'red red blue\n' });
  const ok = result.status === 1 && result.stderr.includes(name) && !/^\s*\d+\s+\p{L}/mu.test(result.stdout);
  check(result, ok, `exit 1, "${name}" on stderr, and no counts`);
}

refuses(['missing.txt'], 'missing.txt');
refuses(['good.txt', 'missing.txt'], 'missing.txt');
refuses(['missing.txt', 'good.txt'], 'missing.txt');
refuses(['--top', '1', 'good.txt', 'not here.txt', 'good.txt'], 'not here.txt');

// A folder exists, but cannot be read as a file, even by root.
mkdirSync(join(cwd, 'chapters'));
refuses(['chapters'], 'chapters');
refuses(['good.txt', 'chapters'], 'chapters');
