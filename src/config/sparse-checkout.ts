import { quote } from 'shlex';
import { UserError } from '../errors.ts';
import { OWN_PATHS } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { Git } from '../git/git.ts';
import { leftOutBySparseCheckout } from '../git/sparse.ts';
import type { Environment } from '../system/command.ts';
import type { Project } from './project.ts';

/** Without its config and specs a project would be built with other checks, no limits and no criteria. */
export async function requireOwnFilesCheckedOut({ repository, env }: Project & { env: Environment }): Promise<void> {
  if (!repository) return;
  const paths = OWN_PATHS.map((path) => repository.prefix + path);
  const absent = await leftOutBySparseCheckout(new Git(repository, env), paths);
  if (absent.length === 0) return;
  throw new UserError(
    `This sparse checkout leaves out ${listed(absent)}, which vralphy needs.`,
    `In ${repository.top}, run: git sparse-checkout add ${absent.map((path) => quote(path)).join(' ')}`,
  );
}
