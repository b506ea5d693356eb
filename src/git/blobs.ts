import { randomUUID } from 'node:crypto';
import type { Git } from './git.ts';

const IN_FOLDER = /^(\w+:.+)\//;

/** The text of each file, named by its blob id or as `<commit>:<path>`. Any number takes three git calls. */
export async function readBlobs(git: Git, names: Iterable<string>): Promise<Map<string, string>> {
  const asked = [...new Set(names)].filter((name) => !name.includes('\n'));
  // Git reads a whole folder to look up each name in it. Most commits have the same tree for that folder, so naming
  // files by their folder's tree makes most of the names equal.
  const folders = asked.flatMap((name) => IN_FOLDER.exec(name)?.[1] ?? []);
  const trees = await objectIds(git, 'tree', folders);
  const shortened = (name: string) =>
    name.replace(IN_FOLDER, (whole, folder) => (trees.has(folder) ? `${trees.get(folder)}:` : whole));
  const ids = await objectIds(git, 'blob', asked.map(shortened));
  const distinct = [...new Set(ids.values())];
  if (distinct.length === 0) return new Map();
  const separator = randomUUID();
  const output = await git.run(['cat-file', `--batch=${separator}`], `${distinct.join('\n')}\n`);
  const texts = `\n${output}`.split(`\n${separator}\n`).slice(1);
  const byId = new Map(distinct.map((id, at) => [id, texts[at] ?? '']));
  return new Map(
    asked.flatMap((name) => {
      const id = ids.get(shortened(name));
      return id ? [[name, byId.get(id) ?? '']] : [];
    }),
  );
}

/** Whether some file in HEAD has the same content as this one. */
export async function isCommittedContent(git: Git, file: string): Promise<boolean> {
  const [id, listing] = await Promise.all([git.run(['hash-object', '--', file]), git.query(['ls-tree', '-r', 'HEAD'])]);
  return listing?.includes(` ${id}\t`) ?? false;
}

/** Leaves out the names that stand for no object of that type. */
async function objectIds(git: Git, type: 'tree' | 'blob', names: string[]): Promise<Map<string, string>> {
  const asked = [...new Set(names)];
  if (asked.length === 0) return new Map();
  const output = await git.run(['cat-file', '--batch-check=%(objecttype) %(objectname)'], `${asked.join('\n')}\n`);
  const answers = output.split('\n').map((line) => line.split(' '));
  return new Map(asked.flatMap((name, at) => (answers[at]?.[0] === type ? [[name, answers[at][1] ?? '']] : [])));
}
