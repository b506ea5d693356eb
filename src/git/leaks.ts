import { join } from 'node:path';
import { type ChangedFile, type Failure, failure } from '../kernel/ports.ts';
import { readToSearch } from '../system/file-contents.ts';
import type { Git } from './git.ts';

/** Objects to a file that holds the value of a known secret. Paths are from `root`. */
export async function leakIn(
  git: Git,
  { root, secrets }: { root: string; secrets: ReadonlyMap<string, string> },
  files: readonly ChangedFile[],
): Promise<Failure | null> {
  // A value that the repository already holds, such as a sample's, is no secret.
  const isCommitted = async (value: string) =>
    (await git.attempt(['grep', '--quiet', '--fixed-strings', '-f', '-', 'HEAD'], { input: value })).exitCode === 0;

  for (const { path } of secrets.size > 0 ? files.filter(({ status }) => status !== 'deleted') : []) {
    const content = readToSearch(join(root, path));
    for (const [value, name] of secrets) {
      if (!content?.includes(value) || (await isCommitted(value))) continue;
      const fix = `Remove it, and read ${name} from the environment.`;
      return failure(`${path} holds the value of the secret ${name}`, fix, 'secret');
    }
  }
  return null;
}
