// Every worktree is made here: a worker's, a loop's, and the scratch one of a merge.

import { mkdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { stateHome } from '../config/project.ts';
import { bestEffort, UserError } from '../errors.ts';
import { addWorktree, isWorktree, type WorktreeStart } from '../git/worktrees.ts';
import type { Environment } from '../system/command.ts';
import type { Checkout } from './checkout.ts';

/** A place outside the repository, where no test runner or linter of the user's would walk into a worktree. */
export function worktreesHome(env: Environment): string {
  const parent = join(stateHome(env), 'worktrees');
  mkdirSync(parent, { recursive: true });
  return realpathSync(parent);
}

/** Returns the worktree's top folder. One that exists under this name is reused. A new detached one has no files yet. */
export async function createWorktree(main: Checkout, name: string, start: WorktreeStart): Promise<string> {
  refuseSharedPlan(main);
  const top = join(worktreesHome(main.setup.env), name);
  if (isWorktree(top)) return top;
  rmSync(top, { recursive: true, force: true });
  await addWorktree(main.git, top, start);
  return top;
}

/** A plan that a worktree shared with the checkout would put ticks there without their work. */
function refuseSharedPlan({ setup, paths }: Checkout): void {
  const link = bestEffort(() => readlinkSync(join(setup.root, setup.planSource.path)));
  if (!link || !(isAbsolute(link) || paths.plan === paths.prefix + setup.planSource.path)) return;
  const fix = 'Put the plan in its place, or make it a relative link within the repository.';
  throw new UserError(
    `${setup.planSource.path} is a link to ${link}, so a worktree would have no plan of its own.`,
    fix,
  );
}
