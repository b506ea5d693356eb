import type { Git } from '../git/git.ts';
import { unpublishedPointer } from '../git/submodules.ts';
import type { Gate } from './landing.ts';

/** No clone could check out a pointer to a commit that only this machine has, and only a person may push one. */
export function submoduleGate({ git }: { git: Git }): Gate {
  return async ({ tree }, signal) => {
    const pointer = await unpublishedPointer(git, tree, signal);
    if (!pointer) return null;
    const { path, commit, keptIn } = pointer;
    const text =
      `it moves the submodule ${path} to ${commit.slice(0, 12)}, which its remote does not have. ` +
      `That commit is kept in ${keptIn}: push it from there, then try again`;
    return { kind: 'obstructed', text };
  };
}
