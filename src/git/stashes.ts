import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { counted } from '../formats/wording.ts';
import { type Journal, warn } from '../kernel/events.ts';
import type { Git } from './git.ts';

/** Sees that none of the stashes with which the run began is lost. */
export async function guardStashes(parts: { git: Git; journal: Journal; stashes: readonly string[] }): Promise<void> {
  const { git, journal, stashes } = parts;
  const present = new Set(stashes.length > 0 ? await listStashes(git) : []);
  const missing = stashes.filter((stash) => !present.has(stash)).reverse();
  if (missing.length === 0) return;
  // Worktrees share one list, so beside the user's checkout it may well be the user who popped a stash.
  const isBeside = existsSync(join(git.gitDir, 'commondir'));
  for (const stash of missing) {
    const [commit = '', ...message] = stash.split(' ');
    if (isBeside) await keepUnderRef(git, journal, commit);
    else await git.run(['stash', 'store', '--quiet', '--message', message.join(' '), commit]);
  }
  if (isBeside) return;
  warn(journal, `Put back ${counted(missing.length, 'stash', 'stashes')} of yours that had been dropped.`);
}

async function keepUnderRef(git: Git, journal: Journal, commit: string): Promise<void> {
  const ref = `refs/vralphy/stashes/${commit.slice(0, 12)}`;
  // It fails where the ref exists, so each stash is named once.
  if ((await git.query(['update-ref', ref, commit, ''])) === null) return;
  const text = `A stash of yours was popped or dropped. If you did not do that, get it back with: git stash store ${ref}`;
  warn(journal, text);
}

/** Lines of `<commit> <message>`, newest first. */
export async function listStashes(git: Git): Promise<string[]> {
  return (await git.query(['stash', 'list', '--format=%H %gs']))?.split('\n').filter(Boolean) ?? [];
}
