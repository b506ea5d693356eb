import { UserError } from '../errors.ts';
import { gist } from '../formats/wording.ts';
import type { Captured } from '../system/capture.ts';
import type { Git } from './git.ts';
import { isAncestor } from './history.ts';
import { readSetting } from './repository.ts';

const PUSH_TIMEOUT_MS = 5 * 60_000;

/** Returns what went wrong, or `null`. */
export type Push = (commit: string, signal: AbortSignal) => Promise<string | null>;

/** Pushes a commit under the branch's own name, so one that tracks `main` never moves `main`. */
export async function pusherFor(git: Git, branch: string | null): Promise<Push> {
  if (branch === null)
    throw new UserError('Cannot push from a detached HEAD.', 'Switch to a branch, or pass --no-push.');
  const remote = await pushRemoteOf(git, branch);
  if (!remote)
    throw new UserError('There is no remote to push to.', 'Run git remote add origin <url>, or pass --no-push.');
  return async (commit, signal) => {
    const problem = await pushCommit(git, { remote, branch, commit }, signal);
    // Git refuses a commit that the remote has already gone beyond.
    return problem && !(await isAncestor(git, commit, `refs/remotes/${remote}/${branch}`)) ? problem : null;
  };
}

export async function listRemotes(git: Git): Promise<string[]> {
  return (await git.run(['remote'])).split('\n').filter(Boolean);
}

export function pushUrlOf(git: Git, remote: string): Promise<string> {
  return git.run(['remote', 'get-url', '--push', remote]);
}

/** Asks a remote for its HEAD and its branches. */
export function listRemoteRefs(
  git: Git,
  remote: string,
  limits: { timeoutMs: number; signal: AbortSignal },
): Promise<Captured> {
  return git.attempt(['ls-remote', '--symref', remote, 'HEAD', 'refs/heads/*'], limits);
}

export async function pushRemoteOf(git: Git, branch: string | null): Promise<string | undefined> {
  const settings = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const [known, preferred] = await Promise.all([
    listRemotes(git),
    Promise.all(settings.map((key) => readSetting(git, key))),
  ]);
  const candidates = [...preferred.map((name) => name ?? ''), 'origin', ...(known.length === 1 ? known : [])];
  return candidates.find((name) => known.includes(name));
}

/** Returns what went wrong, or `null`. */
export async function pushCommit(
  git: Git,
  { remote, branch, commit }: { remote: string; branch: string; commit: string },
  signal: AbortSignal,
): Promise<string | null> {
  const { exitCode, stderr } = await git.attempt(['push', '--quiet', remote, `${commit}:refs/heads/${branch}`], {
    timeoutMs: PUSH_TIMEOUT_MS,
    signal,
  });
  return exitCode === 0 ? null : `Could not push to ${remote}: ${gist(stderr, 300) || 'it timed out'}`;
}

/** The push addresses that can be rewritten without touching an address that is fetched from. */
export async function separatePushUrls(git: Git): Promise<string[]> {
  const output = (await git.query(['config', '--null', '--get-regexp', '^remote\\..*\\.(push)?url$'])) ?? '';
  const settings = output.split('\0').map((setting) => setting.split('\n'));
  const valuesOf = (name: string) => settings.flatMap(([key, url]) => (url && key?.endsWith(name) ? url : []));
  return valuesOf('.pushurl').filter((pushUrl) => !valuesOf('.url').some((url) => url.startsWith(pushUrl)));
}
