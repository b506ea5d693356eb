import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Everything under a project and its home, `.git` included, with when it last changed. Equal means untouched. */
export function snapshot({ root, home }) {
  const entriesOf = (folder) => ['', ...readdirSync(folder, { recursive: true })].map((name) => join(folder, name));
  return Object.fromEntries([root, home].flatMap(entriesOf).map((path) => [path, lstatSync(path).ctimeMs]));
}
