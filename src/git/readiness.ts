import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.ts';
import type { Git } from './git.ts';
import { operationInProgress } from './history.ts';

const SIGNING_TIMEOUT_MS = 10_000;

/** Why git could not commit the work of the project at `prefix`, if there is a reason. */
export async function commitObstacle(git: Git, prefix: string): Promise<UserError | null> {
  return (
    unfinishedOperation(git) ??
    (await ignoredProject(git, prefix)) ??
    (await missingIdentity(git)) ??
    signingWouldPrompt(git)
  );
}

/** Every task there would land as an empty commit. A repository that lists what it keeps has files in the folder. */
async function ignoredProject(git: Git, prefix: string): Promise<UserError | null> {
  if (!prefix || (await git.query(['check-ignore', '--quiet', `./${prefix}a-new-file`])) === null) return null;
  if (await git.run(['ls-files', '--cached', '--others', '--exclude-standard', '--', `:(literal)${prefix}`]))
    return null;
  return new UserError(
    `The repository in ${git.top} ignores all of ${prefix}, so no work there could be committed.`,
    `Give that folder a repository of its own with git init, or remove the rule that git check-ignore -v shows for it.`,
  );
}

export function unfinishedOperation(git: Git): UserError | null {
  const name = operationInProgress(git);
  if (!name) return null;
  return new UserError(
    `A git ${name} is in progress.`,
    `Finish it with git ${name} --continue, or git ${name} --abort.`,
  );
}

export async function missingIdentity(git: Git): Promise<UserError | null> {
  if ((await git.query(['var', 'GIT_AUTHOR_IDENT'])) && (await git.query(['var', 'GIT_COMMITTER_IDENT']))) return null;
  return new UserError(
    'git does not know who you are, so it cannot commit.',
    'Run: git config --global user.name "Your Name" && git config --global user.email you@example.com',
  );
}

/** Signs a throwaway commit with no terminal, as a run would have to. */
export async function signingWouldPrompt(git: Git): Promise<UserError | null> {
  if (!(await git.signsCommits())) return null;
  const emptyTree = await git.run(['hash-object', '-w', '-t', 'tree', '--stdin'], '');
  const { exitCode } = await git.attempt(['commit-tree', '-S', '-m', 'signing test', emptyTree], {
    timeoutMs: SIGNING_TIMEOUT_MS,
  });
  if (exitCode === 0) return null;
  return new UserError(
    'Commits here are signed, but signing fails or asks for a passphrase.',
    'Unlock the key in gpg-agent or ssh-agent for as long as the run takes, or run: git config commit.gpgSign false',
  );
}

/** A lock that stays would fail the first commit, once an agent had been paid for the work. */
export async function awaitIndex(git: Git): Promise<void> {
  if (existsSync(join(git.gitDir, 'index.lock'))) await git.run(['write-tree']);
}
