import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { nameFor } from '../config/project.ts';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import { locateRepository } from '../system/repository.ts';
import type { Site } from './site.ts';
import { worktreePath } from './worktrees.ts';

export function isWorktree(top: string): boolean {
  const repository = existsSync(top) ? locateRepository(top) : null;
  return repository?.top === top && existsSync(repository.gitDir);
}

/** git reads every worktree's record as it adds one, and fails on a half-written one, so they are added in turn. */
const inTurn = oneAtATime();

/** A worker's folder, which stays from run to run, with its dependencies. A new one is still empty. */
export async function provideWorktree(site: Site, worker: number): Promise<string> {
  const top = join(worktreePath(site, nameFor(site.git.top, site.repository.stateDir)), `worker-${worker}`);
  if (isWorktree(top)) return top;
  rmSync(top, { recursive: true, force: true });
  const empty = ['--quiet', '--force', '--force', '--detach', '--no-checkout'];
  await inTurn(() => site.git.run(['worktree', 'add', ...empty, top, 'HEAD']));
  return top;
}
