import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';

/** The clone of a repository in `BENCH_CLONES`. Its files are overwritten, so keep no work there. */
export function cloneOf(repository) {
  const root = join(process.env.BENCH_CLONES, basename(repository));
  // Git would otherwise escape a path that is not ASCII, which could then not be read.
  const git = (...args) =>
    execFileSync('git', ['-c', 'core.quotePath=false', ...args], { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return { root, git };
}
