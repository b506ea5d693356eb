// What git's history says of the plan and the specs.

import { PARK_SUBJECT, TRAILERS } from '../plan/trailers.ts';
import { readBlobs } from './blobs.ts';
import type { Git } from './git.ts';

const MOST_PLAN_EDITS = 200;
const MOST_VERSIONS = 50;
const LOG = ['log', '--no-color', '--no-notes', '--no-show-signature', '--no-follow', '--basic-regexp'];

/** The lines that a commit added to the plan, and those that it removed. */
export interface PlanEdit {
  commit: string;
  added: string[];
  removed: string[];
}

/** The edits of the plan that no build made, newest first. If builds made them all, it is the oldest of those. */
export async function planEdits(git: Git, planPath: string): Promise<PlanEdit[]> {
  const byBuilds = [`^${TRAILERS.task}:`, `^${TRAILERS.reverts}:`, `^${PARK_SUBJECT}`].map((one) => `--grep=${one}`);
  const patches = ['--format=%x00%H', '--root', '-p', '-U0', '--text', '--no-ext-diff', '--no-renames'];
  const range = ['HEAD', '--', `:(literal)${planPath}`];
  const output = await git.query([...LOG, ...patches, `-${MOST_PLAN_EDITS}`, '--invert-grep', ...byBuilds, ...range]);
  const found = output || (await git.query([...LOG, '--format=%x00%H', ...range]))?.split('\n').at(-1) || '';
  return found
    .split('\0')
    .slice(1)
    .map((patch) => {
      const [commit = '', ...lines] = patch.split(/\r?\n/);
      const marked = (mark: string) => lines.flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []));
      return { commit, added: marked('+'), removed: marked('-') };
    });
}

/** The newest committed texts of a file. */
export async function versionsOf(git: Git, path: string): Promise<string[]> {
  const commits = await git.query([...LOG, '--format=%H', `-${MOST_VERSIONS}`, 'HEAD', '--', `:(literal)${path}`]);
  const names = commits ? commits.split('\n').map((commit) => `${commit}:${path}`) : [];
  return [...(await readBlobs(git, names)).values()];
}

/** The paths below a folder in a commit. */
export function filesAt(git: Git, commit: string, folder: string): Promise<string[]> {
  return git.paths('ls-tree', '-r', '--name-only', commit, '--', `${folder}/`);
}
