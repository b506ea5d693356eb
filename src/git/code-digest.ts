import { hash } from 'node:crypto';
import { isWithin, OWN_PATHS } from '../formats/layout.ts';
import type { Git } from './git.ts';

/** The same for two commits that differ only in the specs, the plan and `.vralphy/` of the project at `prefix`. */
export async function codeDigest(git: Git, commit: string, prefix: string): Promise<string> {
  const own = OWN_PATHS.map((path) => prefix + path);
  const entries = (await git.query(['ls-tree', '-r', '-z', commit]))?.split('\0') ?? [];
  return hash('sha1', entries.filter((entry) => !isWithin(entry.slice(entry.indexOf('\t') + 1), own)).join('\0'));
}
