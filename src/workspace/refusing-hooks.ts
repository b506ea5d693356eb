// Finds git hooks that refuse a commit whatever is in it. They are tried without making one.

import { basename, dirname, join } from 'node:path';
import { throwIfAny, UserError } from '../errors.ts';
import { isHook } from '../git/commit-hooks.ts';
import type { Committer } from '../git/committer.ts';
import type { Git } from '../git/git.ts';
import { isRefusedMessage, refusedByHook, refusedMessage } from '../git/hook-output.ts';
import { branchOf, type CommitTarget } from '../git/hooks.ts';
import { findWording } from '../git/rewording.ts';
import type { Failure } from '../kernel/ports.ts';
import { readStart } from '../system/files.ts';

/** A hook that refuses every commit says so at once. One that takes longer is running a suite. */
export const QUICK_TRIAL = { timeoutMs: 15_000 };

const OTHER_BRANCH = 'feature/vralphy';
const SAMPLE_MESSAGE = 'feat: add the next feature\n\nVralphy-Proof: unchecked\nVralphy-Task: T1';
const SCRIPT_BYTES = 4000;

/** A checkout, or a worktree whose commits are for `target`. */
interface Place {
  git: Git;
  branch: string | null;
  committer: Committer;
  target?: CommitTarget;
}

type Trial = Parameters<Committer['tryHooks']>[1];

export async function hasCommitHooks(place: Place): Promise<boolean> {
  const hooksDir = await targetOf(place).git.hooksDir();
  return isHook(hooksDir, 'pre-commit') || isHook(hooksDir, 'commit-msg');
}

/** What the hooks say to a commit of the index as it is, with an ordinary message. */
export function tryCommit(place: Place, trial: Trial, branch = targetOf(place).branch): Promise<Failure | null> {
  return place.committer.tryHooks({ git: targetOf(place).git, branch }, trial, async (hooks) => {
    const ofFiles = await hooks.judgeFiles();
    if (ofFiles !== null) return refusedByHook(ofFiles);
    const ofMessage = await hooks.judgeMessage(SAMPLE_MESSAGE);
    return ofMessage === null ? null : refusedMessage(ofMessage, SAMPLE_MESSAGE);
  });
}

/** For a `refusal` of the ordinary message: whether a rewording passes, and whether the hooks read the message at all. */
export function tryMessages(place: Place, refusal: Failure): Promise<'reworded' | 'has-rule' | 'unread'> {
  return place.committer.tryHooks(targetOf(place), QUICK_TRIAL, async (hooks) => {
    if (await findWording(SAMPLE_MESSAGE, refusal.detail, (text) => hooks.judgeMessage(text))) return 'reworded';
    return (await hooks.judgeMessage(null)) === refusal.detail ? 'unread' : 'has-rule';
  });
}

/** The error for the user, if the branch is the reason for this `refusal` of the index. */
export async function protectedBranch(place: Place, refusal: Failure, trial: Trial): Promise<UserError | null> {
  const branch = branchOf(targetOf(place));
  const elsewhere = await tryCommit(place, trial, OTHER_BRANCH);
  const namesBranch = ({ detail }: Failure) => detail.match(/[\w/-]+(\.\w+)*/g)?.includes(branch ?? '');
  const passesFiles = !elsewhere || isRefusedMessage(elsewhere);
  const differs = isRefusedMessage(refusal)
    ? !elsewhere
    : passesFiles || (namesBranch(refusal) && !namesBranch(elsewhere));
  // A formatter refuses only once, as it fixes the files.
  const again = differs ? await tryCommit(place, trial) : null;
  if (!again || isRefusedMessage(again) !== isRefusedMessage(refusal)) return null;
  return new UserError(
    `A git hook refuses every commit on ${branch ?? 'a detached HEAD'}: ${reasonOf(refusal)}`,
    `Use a branch that it allows, as with vralphy build --branch ${OTHER_BRANCH} or git switch -c ${OTHER_BRANCH}`,
  );
}

/** Call this before a commit that skips the hooks. */
export async function refuseProtectedBranch(place: Place, trial: Trial): Promise<void> {
  const refusal = (await hasCommitHooks(place)) && (await tryCommit(place, trial));
  if (refusal) throwIfAny(await protectedBranch(place, refusal, trial));
}

/** The commands of the `pre-commit` hook. Husky's hooks are stubs in `.husky/_`, which run the scripts one folder up. */
export async function preCommitScript(place: Place): Promise<string> {
  const hooksDir = await targetOf(place).git.hooksDir();
  const file = join(basename(hooksDir) === '_' ? dirname(hooksDir) : hooksDir, 'pre-commit');
  return (readStart(file, SCRIPT_BYTES)?.toString() ?? '').replace(/^\s*(#|\. ).*/gm, '');
}

export function reasonOf({ summary }: Failure): string {
  return summary.slice(summary.indexOf(': ') + 2);
}

function targetOf(place: Place): CommitTarget {
  return place.target ?? place;
}
