import { join, posix } from 'node:path';
import { clip, plainText } from '../formats/text.ts';
import type { ChangedFile, FileDiff } from '../kernel/check.ts';
import { contentOf, statOf } from '../system/file-contents.ts';
import { type Git, PLAIN_PATCH } from './git.ts';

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

/** A summary, then the files in `first`, then the rest, but for `without` and lockfiles. Paths are from the top. */
export async function readDiff(
  git: Git,
  options: { from: string; to: string; first: readonly string[]; without: string; maxChars: number },
): Promise<string> {
  const { from, to, first, without, maxChars } = options;
  const leading = first.slice(0, MOST_LEADING_PATHS);
  const diff = (pathspecs: string[], ...flags: string[]) =>
    git.run(['diff', ...PLAIN_PATCH, ...flags, from, to, '--', ...pathspecs]);
  const only = (path: string) => `:(literal)${path}`;
  const except = (path: string) => `:(exclude,literal)${path}`;
  const parts = await Promise.all([
    diff([except(without)], '--stat=120', '--stat-count=200'),
    leading.length > 0 && diff(leading.map(only), '--text'),
    diff([...[without, ...leading].map(except), ':(exclude)*lock.json', ':(exclude)*lock.yaml', ':(exclude)*.lock']),
  ]);
  // `--text` keeps an attribute from hiding a flagged file. Those that really are binary go here.
  const files = parts.flatMap((part) => (part ? `${part}\n\n`.split(/^(?=diff --git )/m) : []));
  return clip(files.map(asText).join('').trimEnd(), maxChars);
}

function asText(content: string): string {
  return content.includes('\0') ? '' : plainText(content);
}

/** The whole patch between two commits, or only a table of its files. */
export function patchBetween(
  git: Git,
  from: string,
  to: string,
  { asSummary }: { asSummary: boolean },
): Promise<string> {
  return git.run(['diff', ...PLAIN_PATCH, ...(asSummary ? ['--stat'] : []), from, to, '--']);
}

/** Those of these texts that a file in HEAD holds. The whole tree is searched only for any that are not in `likelyIn`. */
export async function committedAmong(
  git: Git,
  texts: readonly string[],
  likelyIn: readonly string[],
): Promise<Set<string>> {
  const committed = new Set<string>();
  // git searches line by line, and an empty line would match everywhere.
  const linesOf = (text: string) => text.split('\n').filter(Boolean);
  for (const paths of [[...new Set(likelyIn)].slice(0, MOST_LEADING_PATHS), []]) {
    const rest = texts.filter((text) => !committed.has(text));
    if (rest.length === 0) break;
    const args = ['grep', '--text', '--only-matching', '-h', '--no-color', '--fixed-strings', '-f', '-', 'HEAD', '--'];
    const input = [...new Set(rest.flatMap(linesOf))].join('\n');
    const { stdout } = await git.attempt([...args, ...paths.map((path) => `:(literal)${path}`)], { input });
    for (const text of rest) if (linesOf(text).every((line) => stdout.includes(line))) committed.add(text);
  }
  return committed;
}

/** The lines that match an extended regular expression, in those files of a tree that match one of `globs`. */
export async function linesMatching(
  git: Git,
  tree: string,
  pattern: string,
  globs: readonly string[],
): Promise<{ path: string; text: string }[]> {
  const flags = ['-I', '-z', '--no-color', '--no-line-number', '--no-column', '--extended-regexp'];
  const { stdout } = await git.attempt(['grep', ...flags, '-e', pattern, tree, '--', ...globs]);
  return [...stdout.matchAll(/([^\0]*)\0([^\n]*)\n/g)].map(([, name = '', text = '']) => ({
    path: name.slice(tree.length + 1),
    text,
  }));
}

/** The files that differ between two trees, or `null` if git no longer has one of them. */
export async function filesDiffering(git: Git, tree: string, other: string): Promise<string[] | null> {
  const output = await git.query(['diff-tree', '-r', '-z', '--name-only', '--no-renames', tree, other]);
  return output?.split('\0').filter(Boolean) ?? null;
}

/** The files that differ between two commits, or `null` if that includes a submodule or git's rules for other files. */
export async function plainFilesChanged(git: Git, from: string, to: string): Promise<string[] | null> {
  const records = await git.paths('diff-tree', '-r', '--no-renames', from, to);
  const paths = records.filter((_, at) => at % 2 === 1);
  const hasSubmodule = records.some((record, at) => at % 2 === 0 && /[: ]160000 /.test(record));
  return hasSubmodule || paths.some((path) => /(?:^|\/)\.git(?:ignore|attributes|modules)$/.test(path)) ? null : paths;
}

export async function treesOf(git: Git, commits: readonly string[]): Promise<string[]> {
  return (await git.run(['rev-parse', ...commits.map((commit) => `${commit}^{tree}`)])).split('\n');
}
