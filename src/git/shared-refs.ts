// All worktrees share their branches, tags and stashes, so an agent can change the user's while the user does too.
// An agent is given a committer's name of its own, which git writes into the reflog. What carries that name is undone.
// A deletion or a moved tag leaves no such trace and may be the user's, so there the old commit is only kept and named.

import { basename } from 'node:path';
import { counted } from '../formats/wording.ts';
import { type Journal, warn } from '../kernel/events.ts';
import { isLinkedWorktree } from '../system/repository.ts';
import type { Git } from './git.ts';
import { REFLOG_MARK } from './git.ts';
import { isAncestor } from './history.ts';
import { mayHaveReflog } from './ref-files.ts';

const AGENT = 'vralphy agent in';

/** The committer's name for agents that work in this checkout or worktree. */
export function agentName({ gitDir }: Git): string {
  return `${AGENT} ${basename(gitDir)}`;
}

/** The object that each branch and tag points to, by its full name. */
export async function branchesAndTags(git: Git): Promise<Record<string, string>> {
  const listing = await git.run(['for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads', 'refs/tags']);
  return Object.fromEntries([...listing.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref = '', id = '']) => [ref, id]));
}

export async function guardRefs(git: Git, journal: Journal, before: Record<string, string>): Promise<void> {
  const now = await branchesAndTags(git);
  for (const [ref, old] of Object.entries(before)) {
    const tip = now[ref];
    if (tip === old) continue;
    const isBranch = ref.startsWith('refs/heads/');
    const name = ref.split('/').slice(2).join('/');
    const reflog = tip && isBranch ? await reflogOf(git, ref) : [];
    const isAgents = ({ who }: ReflogEntry) => who === agentName(git);
    if (tip && reflog[0] && isAgents(reflog[0])) {
      const target = reflog.find((entry) => !isAgents(entry))?.commit ?? old;
      const kept = (await keepOnce(git, `commits/${tip.slice(0, 12)}`, tip)) ?? tip;
      // Naming the tip makes this fail if the user has moved the branch this very moment.
      if ((await git.query(['update-ref', '-m', `${REFLOG_MARK}: put back`, ref, target, tip])) !== null)
        warn(journal, `An agent moved your branch ${name}, which is back where it was. Its commit is kept at ${kept}`);
      continue;
    }
    const oldAt = reflog.findIndex(({ commit }) => commit === old);
    const sinceThen = oldAt < 0 ? reflog : reflog.slice(0, oldAt);
    if (tip && isBranch && (await isAncestor(git, old, tip))) continue;
    // The user has rewritten their own branch, or another worker's agent has and will be dealt with there.
    if (reflog.length > 0 && !sinceThen.some(isAgents)) continue;
    const kept = await keepOnce(git, `earlier/${old.slice(0, 12)}/${ref.slice('refs/'.length)}`, old);
    if (!kept) continue;
    const kind = isBranch ? 'branch' : 'tag';
    warn(
      journal,
      `Your ${kind} ${name} was ${tip ? 'moved' : 'deleted'}. ` +
        `If you did not do that, get it back with: git ${kind} -f ${name} ${kept}`,
    );
  }
}

/** The user's stashes, as lines of `<commit> <message>`, newest first. */
export async function listStashes(git: Git): Promise<string[]> {
  const theirs = (await reflogOf(git, 'refs/stash')).filter(({ who }) => !who.startsWith(AGENT));
  return theirs.map(({ commit, message }) => `${commit} ${message}`);
}

/** Sees that none of these stashes is lost. They are put back only if the user cannot have been the one to drop them. */
export async function guardStashes(
  { git, journal, stashes }: { git: Git; journal: Journal; stashes: readonly string[] },
  mayBeUser = isLinkedWorktree(git),
): Promise<void> {
  const present = new Set(stashes.length > 0 ? await listStashes(git) : []);
  const missing = stashes.filter((stash) => !present.has(stash)).reverse();
  for (const stash of missing) {
    const [commit = '', ...message] = stash.split(' ');
    if (!mayBeUser) await git.run(['stash', 'store', '--quiet', '--message', message.join(' '), commit]);
    const ref = mayBeUser && (await keepOnce(git, `stashes/${commit.slice(0, 12)}`, commit));
    if (!ref) continue;
    const advice = `If you did not do that, get it back with: git stash store ${ref}`;
    warn(journal, `A stash of yours was popped or dropped. ${advice}`);
  }
  if (!mayBeUser && missing.length > 0)
    warn(journal, `Put back ${counted(missing.length, 'stash', 'stashes')} of yours that had been dropped.`);
}

/** Moves the stashes that an agent made here out of the user's list, to refs. */
export async function removeAgentsStashes(git: Git, journal: Journal): Promise<void> {
  for (;;) {
    // The list is read again each time, since stashes are dropped by their position and others may add to it.
    const stashes = await reflogOf(git, 'refs/stash');
    const index = stashes.findIndex(({ who }) => who === agentName(git));
    const commit = stashes[index]?.commit;
    if (!commit) return;
    const ref = `refs/vralphy/stashes/${commit.slice(0, 12)}`;
    await git.run(['update-ref', ref, commit]);
    if ((await git.resolve(`stash@{${index}}`)) !== commit) continue;
    await git.run(['stash', 'drop', '--quiet', `stash@{${index}}`]);
    warn(journal, `An agent left a stash, which was taken out of your list. To get its work: git stash apply ${ref}`);
  }
}

interface ReflogEntry {
  commit: string;
  who: string;
  message: string;
}

/** Newest first. */
async function reflogOf(git: Git, ref: string): Promise<ReflogEntry[]> {
  if (!mayHaveReflog(git, ref)) return [];
  const log = (await git.query(['log', '--walk-reflogs', '--format=%H%x00%gn%x00%gs', ref, '--'])) ?? '';
  return log
    .split('\n')
    .map((line) => line.split('\0'))
    .flatMap(([commit, who = '', message = '']) => (commit ? { commit, who, message } : []));
}

/** Returns the new ref, or `null` if it exists already, so that each loss is named once. */
async function keepOnce(git: Git, name: string, object: string): Promise<string | null> {
  const ref = `refs/vralphy/${name}`;
  return (await git.query(['update-ref', ref, object, ''])) === null ? null : ref;
}
