import { stateDirOf } from '../config/project.ts';
import type { Setup } from '../config/setup.ts';
import { UserError } from '../errors.ts';
import type { Git } from '../git/git.ts';
import type { RunHeader } from '../kernel/events.ts';
import { commonDirOf } from '../system/repository.ts';
import type { GitLayout } from '../system/sandbox/git-paths.ts';
import { openSandbox, type Sandbox } from '../system/sandbox/sandbox.ts';
import type { Site } from './site.ts';

type SandboxState = NonNullable<RunHeader['sandbox']>;

/** Gives a site the sandbox that the settings ask for. */
export async function confine(site: Site): Promise<SandboxState> {
  const { sandbox, state } = await confinementOf(site.setup, () => layoutOf(site.setup, site.git));
  site.sandbox = sandbox;
  return state;
}

/** `layout` may cost a git command, which a run with no sandbox is spared. */
export async function confinementOf(
  { settings, config, env }: Setup,
  layout: () => Promise<GitLayout>,
): Promise<{ sandbox: Sandbox | null; state: SandboxState }> {
  const off = (why: string, fix: string | null) => ({ sandbox: null, state: { on: false, why, fix } }) as const;
  if (settings.sandbox === 'off') return off(`turned off by ${config.origins.sandbox}`, null);

  const sandbox = await openSandbox({ ...(await layout()), env, writable: settings.sandboxWritable });
  if (!('unavailable' in sandbox)) return { sandbox, state: { on: true } };
  if (settings.sandbox === 'auto') return off(sandbox.unavailable, sandbox.fix);
  throw new UserError(`The sandbox is required (${config.origins.sandbox}), but ${sandbox.unavailable}.`, sandbox.fix);
}

export async function layoutOf(setup: Setup, git: Git | null): Promise<GitLayout> {
  // With no git there are no hooks, and the folder to guard is that of the journals.
  if (!git) return { repository: setup.root, gitDirs: [], hooksDir: stateDirOf(setup, setup.env) };
  return { repository: git.top, gitDirs: [...new Set([git.gitDir, commonDirOf(git)])], hooksDir: await git.hooksDir() };
}
