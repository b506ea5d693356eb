import { execFileSync } from 'node:child_process';
import { basename, join } from 'node:path';

/** The clone of a repository in `BENCH_CLONES`. Its files are overwritten, so keep no work there. */
export function cloneOf(repository) {
  const root = join(process.env.BENCH_CLONES, basename(repository));
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return { root, git };
}
