import { repositoryOf } from '../../../config/project.ts';
import type { Setup } from '../../../config/setup.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { parseJson } from '../../../formats/json.ts';
import { gist } from '../../../formats/wording.ts';
import { Git } from '../../../git/git.ts';
import { listRemoteRefs, pushRemoteOf, pushUrlOf } from '../../../git/remotes.ts';
import { stopIfInterrupted } from '../../../kernel/stop.ts';
import { type Captured, capture } from '../../../system/capture.ts';
import { findProgram } from '../../../system/which.ts';

const TIMEOUT_MS = 2 * 60_000;
const WEB_ADDRESS = /^https?:\/\/(?:[^@/]*@)?([^/]+)\/([^/]+\/[^/]+?)(?:\.git)?\/?$/;
/** Any other host in an ssh address may be an alias, which gh resolves for itself. */
const SSH_ADDRESS = /^(?:ssh:\/\/)?[^@/]+@(github\.com)[:/]([^/]+\/[^/]+?)(?:\.git)?\/?$/;

interface PullRequest {
  number: number;
  url: string;
  body?: string;
  isCrossRepository?: boolean;
}

/** The remote that branches are pushed to, and its pull requests. */
export interface GitHubRemote {
  git: Git;
  remote: string;
  defaultBranch: string;
  /** The commit at the tip of each of its branches. */
  heads: Map<string, string>;
  /** Runs `gh pr`, and gives its output. */
  pr(args: readonly string[], input?: string): Promise<string>;
  setBody(pull: PullRequest, body: string): Promise<void>;
}

/** Checks gh, its login and the remote, and throws if no pull request could be opened. It changes nothing. */
export async function connectToGitHub(setup: Setup): Promise<GitHubRemote> {
  const git = new Git(repositoryOf(setup), setup.env, setup.redact);
  const file = findProgram('gh', setup.env);
  if (!file) {
    const fix = 'Install it from https://cli.github.com and run gh auth login, or leave out --pr.';
    throw new UserError('--pr needs the GitHub CLI, gh, which is not on your PATH.', fix);
  }
  const remote = await pushRemoteOf(git, await git.currentBranch());
  if (!remote) throw new UserError('--pr needs a remote, and there is none.', 'Run git remote add origin <url>.');
  const { host, name } = githubRepository(await pushUrlOf(git, remote));
  const options = { timeoutMs: TIMEOUT_MS, signal: setup.signal };
  const env = { ...setup.env, GH_PROMPT_DISABLED: '1', NO_COLOR: '1', CLICOLOR_FORCE: '0', GH_FORCE_TTY: undefined };
  const gh = (args: readonly string[], input?: string) =>
    capture({ file, args, cwd: git.top, env }, { ...options, input });
  const outputOf = ({ exitCode, stdout, stderr }: Captured, problem: string, fix: string) => {
    if (exitCode === 0) return stdout;
    stopIfInterrupted(setup.signal);
    throw new UserError(`${problem}: ${gist(setup.redact(stderr || stdout), 400) || 'no answer'}`, fix, EXIT.failed);
  };

  const authStatus = (...flags: string[]) => gh(['auth', 'status', ...flags, ...(host ? ['--hostname', host] : [])]);

  const [login, listing] = await Promise.all([
    // Without `--active`, which older versions lack, it fails if any account is stale, even one that is not in use.
    authStatus('--active').then((status) => (/unknown flag/.test(status.stderr) ? authStatus() : status)),
    listRemoteRefs(git, remote, options),
  ]);
  outputOf(login, 'gh is not logged in', 'Run gh auth login.');
  const refs = outputOf(listing, `The remote ${remote} cannot be reached`, `Check that git fetch ${remote} works.`);
  // The repository is named because, in a fork, gh would choose the upstream, which lacks the branch.
  const repoFlag = name ? ['--repo', `${host}/${name}`] : [];
  return {
    git,
    remote,
    ...branchesIn(refs, remote),
    pr: async (args, input) =>
      outputOf(await gh(['pr', ...args, ...repoFlag], input), `gh pr ${args[0]} failed`, 'Fix what gh reports.'),
    // In the gh of Debian and Ubuntu, `gh pr edit` always fails: it asks for a field that GitHub has removed.
    async setBody({ url }, body) {
      const { hostname, pathname } = new URL(url);
      const path = `repos${pathname.replace(/\/pull\/(?=\d+$)/, '/pulls/')}`;
      const answer = await gh(['api', '-X', 'PATCH', path, '--hostname', hostname, '-F', 'body=@-'], body);
      outputOf(answer, 'gh could not update the pull request', 'Fix what gh reports.');
    },
  };
}

export function githubRepository(url: string): { host?: string; name?: string } {
  const [, host, name] = WEB_ADDRESS.exec(url) ?? SSH_ADDRESS.exec(url) ?? [];
  return { host, name };
}

function branchesIn(refs: string, remote: string): Pick<GitHubRemote, 'defaultBranch' | 'heads'> {
  const defaultBranch = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(refs)?.[1];
  if (!defaultBranch) {
    throw new UserError(
      `The remote ${remote} has no default branch, so a pull request would have no base.`,
      `Push your main branch there first: git push ${remote} HEAD`,
    );
  }
  const heads = [...refs.matchAll(/^(\w+)\trefs\/heads\/(\S+)$/gm)];
  return { defaultBranch, heads: new Map(heads.map(([, commit = '', branch = '']) => [branch, commit])) };
}

/** The open pull request from this branch. One from a fork's branch of the same name is someone else's. */
export async function openPullRequest(github: GitHubRemote, branch: string): Promise<PullRequest | undefined> {
  const fields = 'number,url,body,isCrossRepository';
  const output = await github.pr(['list', '--head', branch, '--state', 'open', '--json', fields]);
  const found = parseJson(output) as PullRequest[];
  if (!Array.isArray(found)) {
    throw new UserError(`gh pr list did not print a list: ${gist(output, 200)}`, 'Update gh.', EXIT.failed);
  }
  return found.find(({ isCrossRepository }) => !isCrossRepository);
}
