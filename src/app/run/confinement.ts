import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '../../errors.ts';
import { hasCommitHooks } from '../../git/committer.ts';
import type { Git } from '../../git/git.ts';
import type { RunHeader } from '../../kernel/events.ts';
import type { Command } from '../../system/command.ts';
import type { GitLayout } from '../../system/sandbox/git-paths.ts';
import { openSandbox, type Sandbox } from '../../system/sandbox.ts';
import { stateDirOf } from '../project.ts';
import type { Setup } from '../setup.ts';
import type { Site } from './site.ts';

export interface Confinement {
  sandbox: Sandbox | null;
  state: NonNullable<RunHeader['sandbox']>;
}

/** Opens the sandbox that the settings ask for, and puts the site's git hooks in it. `open` spares a second probe. */
export async function confine(site: Site, open?: Sandbox): Promise<Confinement> {
  const { commits, ...confinement } = await confineProject(site.setup, site.git, open);
  site.confineHooks = commits;
  return confinement;
}

/** `commits` puts a `git commit` in the sandbox, if it would run hooks. */
export async function confineProject(
  setup: Setup,
  git: Git | null,
  open?: Sandbox,
): Promise<Confinement & { commits: Site['confineHooks'] }> {
  const { settings, config, env } = setup;
  const off = (why: string, fix: string | null) =>
    ({ sandbox: null, commits: null, state: { on: false, why, fix } }) as const;
  if (settings.sandbox === 'off') return off(`turned off by ${config.origins.sandbox}`, null);

  const layout = await layoutOf(setup, git);
  const sandbox = open?.around(layout) ?? (await openSandbox({ ...layout, env, writable: settings.sandboxWritable }));
  if ('unavailable' in sandbox) {
    if (settings.sandbox === 'auto') return off(sandbox.unavailable, sandbox.fix);
    throw new UserError(
      `The sandbox is required (${config.origins.sandbox}), but ${sandbox.unavailable}.`,
      sandbox.fix,
    );
  }
  // gpg takes locks in its own folder when it signs.
  const writable = [env.GNUPGHOME || join(env.HOME || homedir(), '.gnupg')].filter((folder) => existsSync(folder));
  const commits = async (command: Command) =>
    hasCommitHooks(layout.hooksDir) ? sandbox.wrap(command, { writable }) : command;
  return { sandbox, commits, state: { on: true } };
}

async function layoutOf(setup: Setup, git: Git | null): Promise<GitLayout> {
  // With no git there are no hooks, and the folder to guard is that of the journals.
  if (!git) return { repository: setup.root, gitDirs: [], hooksDir: stateDirOf(setup, setup.env) };
  const { top, gitDir } = git;
  const paths = await git.run(['rev-parse', '--git-common-dir', '--git-path', 'hooks']);
  const [commonDir = gitDir, hooksDir = gitDir] = paths.split('\n').map((path) => resolve(top, path));
  return { repository: top, gitDirs: [...new Set([gitDir, commonDir])], hooksDir };
}
