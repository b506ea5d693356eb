import { UserError } from '../../errors.ts';
import type { Git } from '../../git/git.ts';
import { commonDirOf } from '../../git/locate.ts';
import type { RunHeader } from '../../kernel/events.ts';
import type { GitLayout } from '../../system/sandbox/git-paths.ts';
import { openSandbox, type Sandbox } from '../../system/sandbox.ts';
import { stateDirOf } from '../project.ts';
import type { Setup } from '../setup.ts';
import type { Site } from './site.ts';

export interface Confinement {
  sandbox: Sandbox | null;
  state: NonNullable<RunHeader['sandbox']>;
}

/** Gives a site the sandbox that the settings ask for. */
export async function confine(site: Site): Promise<Confinement['state']> {
  const { sandbox, state } = await confineProject(site.setup, site.git);
  site.sandbox = sandbox;
  return state;
}

/** Gives a worker's site the main one's sandbox, which spares a second probe. */
export async function confineLike(main: Site, site: Site): Promise<void> {
  site.sandbox = main.sandbox?.around(await layoutOf(site.setup, site.git)) ?? null;
}

export async function confineProject(setup: Setup, git: Git | null): Promise<Confinement> {
  const { settings, config, env } = setup;
  const off = (why: string, fix: string | null) => ({ sandbox: null, state: { on: false, why, fix } }) as const;
  if (settings.sandbox === 'off') return off(`turned off by ${config.origins.sandbox}`, null);

  const sandbox = await openSandbox({ ...(await layoutOf(setup, git)), env, writable: settings.sandboxWritable });
  if (!('unavailable' in sandbox)) return { sandbox, state: { on: true } };
  if (settings.sandbox === 'auto') return off(sandbox.unavailable, sandbox.fix);
  throw new UserError(`The sandbox is required (${config.origins.sandbox}), but ${sandbox.unavailable}.`, sandbox.fix);
}

async function layoutOf(setup: Setup, git: Git | null): Promise<GitLayout> {
  // With no git there are no hooks, and the folder to guard is that of the journals.
  if (!git) return { repository: setup.root, gitDirs: [], hooksDir: stateDirOf(setup, setup.env) };
  return { repository: git.top, gitDirs: [...new Set([git.gitDir, commonDirOf(git)])], hooksDir: await git.hooksDir() };
}
