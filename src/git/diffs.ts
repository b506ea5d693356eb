import { join, posix } from 'node:path';
import { clip, plainText } from '../documents/text.ts';
import type { FileDiff } from '../kernel/check.ts';
import type { ChangedFile } from '../kernel/ports.ts';
import { contentOf, statOf } from './copies.ts';
import type { Git } from './git.ts';

const LARGEST_READ = 4 * 1024 * 1024;
const MOST_LEADING_PATHS = 100;

/** Both sides of each file. Their paths are from the project, which is at `prefix`. */
export async function readChanges(
  git: Git,
  base: string,
  prefix: string,
  files: readonly ChangedFile[],
): Promise<FileDiff[]> {
  const diffs: FileDiff[] = [];
  for (const file of files) {
    const path = posix.join(prefix, file.path);
    const stats = statOf(join(git.top, path));
    const isReadable = stats && !stats.isDirectory() && stats.size <= LARGEST_READ;
    const before = file.status === 'added' ? '' : (await git.attempt(['cat-file', 'blob', `${base}:${path}`])).stdout;
    const after = isReadable ? contentOf(join(git.top, path)).toString() : '';
    diffs.push({ ...file, before: asText(before), after: asText(after) });
  }
  return diffs;
}

export async function readDiff(
  git: Git,
  options: { from: string; to: string; first: readonly string[]; without: string; maxChars: number },
): Promise<string> {
  const first = options.first.slice(0, MOST_LEADING_PATHS);
  const diff = (flags: string[], pathspecs: string[]) =>
    git.run([
      'diff',
      '--no-color',
      '--no-ext-diff',
      '--no-textconv',
      ...flags,
      options.from,
      options.to,
      '--',
      ...pathspecs,
    ]);
  const except = (paths: readonly string[]) => paths.map((path) => `:(exclude,literal)${path}`);
  const [summary, leading, rest] = await Promise.all([
    diff(['--stat=120', '--stat-count=200'], except([options.without])),
    first.length > 0
      ? diff(
          [],
          first.map((path) => `:(literal)${path}`),
        )
      : '',
    diff(
      [],
      [...except([options.without, ...first]), ':(exclude)*lock.json', ':(exclude)*lock.yaml', ':(exclude)*.lock'],
    ),
  ]);
  return clip([summary, leading, rest].filter(Boolean).join('\n\n'), options.maxChars);
}

function asText(content: string): string {
  return content.includes('\0') ? '' : plainText(content);
}
