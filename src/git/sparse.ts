import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git.ts';

/** Those of these files and folders of which a sparse checkout leaves something out. */
export async function leftOutBySparseCheckout(git: Git, paths: readonly string[]): Promise<string[]> {
  if (!existsSync(join(git.gitDir, 'info', 'sparse-checkout'))) return [];
  const listed = await git.paths('ls-files', '-t', '--', ...paths.map((path) => `:(literal)${path}`));
  const absent = listed.filter((line) => line.startsWith('S ') && !existsSync(join(git.top, line.slice(2))));
  return paths.filter((path) => absent.some((line) => `${line.slice(2)}/`.startsWith(`${path}/`)));
}
