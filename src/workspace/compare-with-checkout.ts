// A project may need something that only the user's checkout has. That is found out before any agent is paid.

import { basename, join } from 'node:path';
import { UserError } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { joined, listed } from '../formats/wording.ts';
import { isUntracked } from '../git/status.ts';
import type { Check } from '../kernel/check.ts';
import { note } from '../kernel/events.ts';
import type { Failure } from '../kernel/ports.ts';
import { statOf } from '../system/file-contents.ts';
import type { Checkout } from './checkout.ts';

/** Runs checks among the user's files. What they write is undone only where it cannot be taken for the user's changes. */
export async function checkInCheckout<Result>(
  checkout: Checkout,
  run: (tree: string) => Promise<Result>,
): Promise<Result> {
  const { head, entries } = await checkout.readStatus();
  const { plan, protected: usersOwn } = checkout.paths;
  const isClean = entries.every(
    (entry) => isUntracked(entry) || (!entry.staged && isWithin(entry.path, [plan, ...usersOwn])),
  );
  return head !== null && isClean ? checkout.inspect(run) : run('uncommitted');
}

/** Refuses a build whose checks have failed in a fresh worktree, if they pass in the user's checkout. */
export async function refuseIfOnlyWorktreeFails(
  checkout: Checkout,
  worktree: Checkout,
  checks: readonly Check[],
  red: Failure,
  signal: AbortSignal,
): Promise<void> {
  const lacking = await filesMissingFrom(worktree, checkout);
  note(checkout.journal, 'Trying what failed in your own checkout.');
  const verifier = checkout.createVerifier({ trustsFailures: true });
  if ((await checkInCheckout(checkout, () => verifier.isAnyRed(checks, 'uncommitted', signal))) || signal.aborted)
    return;
  const mentioned = (path: string) => Number(red.detail.includes(basename(path)));
  const names = listed(
    lacking.toSorted((a, b) => mentioned(b) - mentioned(a)),
    12,
  );
  throw new UserError(
    joined('\n', [
      `A check passes in your checkout, but not in a fresh worktree: ${red.summary}`,
      names && `The worktree lacks: ${names}`,
    ]),
    `Commit what the checks need. In ${LAYOUT.config}, list ignored files under "copy", or give a "setup" command. If the project can run only in your checkout, pass --in-place.`,
  );
}

async function filesMissingFrom(worktree: Checkout, checkout: Checkout): Promise<string[]> {
  const { entries, ignored } = await checkout.readStatus();
  const uncommitted = entries.map(({ path }) => path).filter((path) => !isWithin(path, checkout.paths.own));
  return [...uncommitted, ...ignored.filter((path) => !statOf(join(worktree.git.top, path)))];
}
