import { randomUUID } from 'node:crypto';
import type { Git } from './git.ts';

const IN_FOLDER = /^(\w+:.+)\//;

/** The text behind each name, such as `<commit>:<path>`, that stands for a file. Three processes read any number. */
export async function readBlobs(git: Git, names: Iterable<string>): Promise<Map<string, string>> {
  const asked = [...new Set(names)].filter((name) => !name.includes('\n'));
  // Git reads a whole folder for each name in it, and most commits have the same folder as the one before.
  const folders = asked.flatMap((name) => IN_FOLDER.exec(name)?.[1] ?? []);
  const trees = await objectIds(git, 'tree', folders);
  const shortened = (name: string) =>
    name.replace(IN_FOLDER, (whole, folder) => (trees.has(folder) ? `${trees.get(folder)}:` : whole));
  const ids = await objectIds(git, 'blob', asked.map(shortened));
  const distinct = [...new Set(ids.values())];
  if (distinct.length === 0) return new Map();
  const mark = randomUUID();
  const output = await git.run(['cat-file', `--batch=${mark}`], `${distinct.join('\n')}\n`);
  const texts = `\n${output}`.split(`\n${mark}\n`).slice(1);
  const byId = new Map(distinct.map((id, at) => [id, texts[at] ?? '']));
  return new Map(
    asked.flatMap((name) => {
      const id = ids.get(shortened(name));
      return id ? [[name, byId.get(id) ?? '']] : [];
    }),
  );
}

/** Leaves out the names that stand for no object of that type. */
async function objectIds(git: Git, type: 'tree' | 'blob', names: string[]): Promise<Map<string, string>> {
  const asked = [...new Set(names)];
  if (asked.length === 0) return new Map();
  const output = await git.run(['cat-file', '--batch-check=%(objecttype) %(objectname)'], `${asked.join('\n')}\n`);
  const answers = output.split('\n').map((line) => line.split(' '));
  return new Map(asked.flatMap((name, at) => (answers[at]?.[0] === type ? [[name, answers[at][1] ?? '']] : [])));
}
