import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { Git } from '../../src/git/git.ts';
import { listStashes } from '../../src/git/shared-refs.ts';
import { locateRepository } from '../../src/system/repository.ts';
import { project } from '../support/project.js';

const COMMIT = 'git commit -q --allow-empty -m Next';

test.each([
  ['on a branch', 'git switch -qc a/b'],
  ['detached', `git switch -q --detach && ${COMMIT}`],
  ['on a packed branch', 'git pack-refs --all'],
  ['on a branch that has moved since it was packed', `git pack-refs --all && ${COMMIT}`],
  ['on a branch with no commit', 'git switch -q --orphan new'],
  [
    'on a branch that names another',
    'git symbolic-ref refs/heads/a refs/heads/main && git symbolic-ref HEAD refs/heads/a',
  ],
  ['a link', 'git -c core.preferSymlinkRefs=true symbolic-ref HEAD refs/heads/main'],
  ['in a linked worktree', `git worktree add -q -b side ../side && cd ../side && ${COMMIT}`],
  ['in a worktree beside a stash', 'touch a && git stash -qu && git worktree add -q --detach ../side && cd ../side'],
])('HEAD and the stashes are read as git reads them: %s', async (_case, script) => {
  const p = project({ agent: null });
  const sh = (command, cwd) => execSync(command, { cwd, env: p.env, encoding: 'utf8' }).trim();
  const top = sh(`${script} && pwd`, p.root);
  const git = new Git(locateRepository(top), p.env);

  expect(await git.resolve('HEAD')).toBe(sh('git rev-parse -q --verify HEAD || true', top) || null);
  expect(await git.currentBranch()).toBe(sh('git branch --show-current', top) || null);
  expect((await listStashes(git)).join('\n')).toBe(sh("git stash list --format='%H %gs'", top));
});
