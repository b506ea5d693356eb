import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { failure, type Gate } from '../kernel/ports.ts';
import { statOf } from './copies.ts';
import type { Git } from './git.ts';

const LARGEST_SEARCHED = 8 * 1024 * 1024;

/** Stops a change that would commit the value of a known secret. */
export function leakGate(git: Git, root: string, secrets: ReadonlyMap<string, string>): Gate {
  // A value that the repository already holds, such as a sample's, is no secret.
  const isCommitted = async (value: string) =>
    (await git.attempt(['grep', '--quiet', '--fixed-strings', '-f', '-', 'HEAD'], { input: value })).exitCode === 0;

  return async ({ files }) => {
    for (const { path } of secrets.size > 0 ? files : []) {
      const stats = statOf(join(root, path));
      if (!stats?.isFile() || stats.size > LARGEST_SEARCHED) continue;
      const content = readFileSync(join(root, path));
      for (const [value, name] of secrets) {
        if (!content.includes(value) || (await isCommitted(value))) continue;
        return failure(
          `${path} holds the value of the secret ${name}`,
          `Remove it, and read ${name} from the environment.`,
          'secret',
        );
      }
    }
    return null;
  };
}
