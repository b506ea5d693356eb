import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { locateRepository } from '../../git/locate.ts';
import type { Site } from '../run/site.ts';
import { worktreePath } from '../worktrees.ts';

export function isWorktree(top: string): boolean {
  const repository = existsSync(top) ? locateRepository(top) : null;
  return repository?.top === top && existsSync(repository.gitDir);
}

/** The folders of a checkout's workers. They stay from run to run, with their dependencies. New ones are still empty. */
export async function provideWorktrees({ setup, repository, git }: Site, count: number): Promise<string[]> {
  const key = createHash('sha1').update(repository.stateDir).digest('hex').slice(0, 8);
  const folder = worktreePath(setup.env, `${basename(repository.top)}-${key}`);
  mkdirSync(folder, { recursive: true });
  const tops = Array.from({ length: count }, (_, index) => join(folder, `worker-${index + 1}`));
  // One at a time: git reads every worktree's record as it adds one, and fails on a half-written one.
  for (const top of tops.filter((one) => !isWorktree(one))) {
    rmSync(top, { recursive: true, force: true });
    await git.run(['worktree', 'add', '--quiet', '--force', '--force', '--detach', '--no-checkout', top, 'HEAD']);
  }
  return tops;
}
