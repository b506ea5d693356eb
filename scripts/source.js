import { spawnSync } from 'node:child_process';

/** Where this code can be installed from, as a git address with its commit, or '' if it is in no remote repository. */
export function sourceOf(root) {
  // While npm prepares a package from git, this variable ends with the address that it has resolved.
  const address = process.env._PACOTE_NO_PREPARE_?.split('\n').at(-1) ?? addressOfClone(root);
  const [, host, path] =
    /^(?:git\+)?(?:https:\/\/|ssh:\/\/|(?=[\w.-]+@))(?:[^@/]*@)?([^:/]+)[:/](\D.*)$/.exec(address) ?? [];
  // A runner has no ssh key, and a login in the address must not reach a workflow.
  return host ? `git+https://${host}/${path}` : '';
}

function addressOfClone(cwd) {
  const git = (...args) => spawnSync('git', args, { cwd, encoding: 'utf8' }).stdout?.trim() ?? '';
  // A copy inside another repository, or with changes that were not pushed, is not what that address would install.
  const isPushed = git('branch', '--remotes', '--contains', 'HEAD', '--list', 'origin/*') !== '';
  if (!isPushed || git('rev-parse', '--show-prefix') || git('status', '--porcelain', '--untracked-files=no')) return '';
  return `${git('remote', 'get-url', 'origin')}#${git('rev-parse', 'HEAD')}`;
}
