import { refusedByHook } from '../git/committer.ts';
import { type Git, NO_HOOKS, REFLOG_MARK } from '../git/git.ts';
import type { Change, Landing } from '../kernel/ports.ts';
import { withTrailers } from '../plan/trailers.ts';
import type { Checkout, CheckoutParts } from '../workspace/checkout.ts';

/** Lands a change as one commit on the checkout's own branch. */
export function landInPlace(checkout: Checkout, { git, committer, userFiles, places }: CheckoutParts): Landing {
  /** A commit that came off the branch again because its tree had yet to be checked. */
  let withdrawn: { id: string; tree: string; parent: string; taskId: string; rewritten: Set<string> } | null = null;

  async function commit(change: Change, signal: AbortSignal): Promise<string | null> {
    if (withdrawn?.taskId !== change.taskId || withdrawn.tree !== change.tree || withdrawn.parent !== checkout.base) {
      return committer.commitIndex([change.subject, change.trailers], signal);
    }
    // The hooks have had their say on this very tree; running them again might change it again.
    await git.run(['update-ref', '-m', `${REFLOG_MARK}: ${change.subject}`, 'HEAD', withdrawn.id, checkout.base]);
    return null;
  }

  return {
    async land(change, signal) {
      const refusal = await commit(change, signal);
      if (refusal !== null) return refusedByHook(refusal);
      const [status, head] = await Promise.all([checkout.readStatus(), readCommit(git, 'HEAD', places.plan)]);
      const rewritten = checkout.noteCheckOutput(status).map(({ path }) => path);
      const earlier = withdrawn?.taskId === change.taskId ? withdrawn.rewritten : new Set<string>();
      // A file that the checks write anew each time can never match a commit.
      const isSettled = rewritten.every((path) => earlier.has(path));
      const isAsChecked = head.tree === change.tree && head.parent === checkout.base;
      if (!isAsChecked || !isSettled || status.branch !== checkout.branch) {
        withdrawn = { ...head, taskId: change.taskId, rewritten: new Set(rewritten) };
        return { kind: 'rewritten' };
      }
      await git.runOnPaths([...NO_HOOKS, 'checkout', '--quiet'], rewritten);
      withdrawn = null;
      const message = withTrailers(head.message, change.trailers);
      checkout.base = message === head.message ? head.id : await committer.reword(message);
      userFiles.release(head.paths);
      return { kind: 'landed', commit: checkout.base, added: head.added, removed: head.removed };
    },
  };
}

/** A commit, and what it changed besides the plan. */
export async function readCommit(git: Git, commit: string, plan: string) {
  const output = await git.run(['diff-tree', '-r', '-z', '--always', '--numstat', '--format=%H %T %P%x00%B', commit]);
  const [header = '', message = '', ...records] = output.split('\0');
  const [id = '', tree = '', parent = ''] = header.split(' ');
  const files = records
    .map((record) => /^\n?(\S+)\t(\S+)\t(.+)$/s.exec(record) ?? [])
    .flatMap(([, added, removed, path]) => (path && path !== plan ? [{ path, added, removed }] : []));
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + (Number(file[side]) || 0), 0);
  const paths = files.map(({ path }) => path);
  return { id, tree, parent, message, paths, added: total('added'), removed: total('removed') };
}
