import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '../../errors.ts';
import type { RunHeader } from '../../kernel/events.ts';
import { openSandbox, type Sandbox } from '../../system/sandbox.ts';
import type { Site } from './site.ts';

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

export interface Confinement {
  sandbox: Sandbox | null;
  state: NonNullable<RunHeader['sandbox']>;
}

/** Opens the sandbox that the settings ask for, and puts the site's git hooks in it. `open` spares a second probe. */
export async function confine(site: Site, open?: Sandbox): Promise<Confinement> {
  const { settings, config, env } = site.setup;
  const { top, gitDir } = site.repository;
  if (settings.sandbox === 'off')
    return { sandbox: null, state: { on: false, why: `turned off by ${config.origins.sandbox}`, fix: null } };

  const paths = await site.git.run(['rev-parse', '--git-common-dir', '--git-path', 'hooks']);
  const [commonDir = gitDir, hooksDir = gitDir] = paths.split('\n').map((path) => resolve(top, path));
  const gitDirs = [...new Set([gitDir, commonDir])];
  const layout = { repository: top, gitDirs, hooksDir };
  const sandbox = open?.around(layout) ?? (await openSandbox({ ...layout, env, writable: settings.sandboxWritable }));
  if ('unavailable' in sandbox) {
    if (settings.sandbox === 'auto')
      return { sandbox: null, state: { on: false, why: sandbox.unavailable, fix: sandbox.fix } };
    throw new UserError(
      `The sandbox is required (${config.origins.sandbox}), but ${sandbox.unavailable}.`,
      sandbox.fix,
    );
  }
  // gpg takes locks in its own folder when it signs.
  const writable = [env.GNUPGHOME || join(env.HOME || homedir(), '.gnupg')].filter((folder) => existsSync(folder));
  site.confineHooks = async (command) =>
    COMMIT_HOOKS.some((hook) => existsSync(join(hooksDir, hook))) ? sandbox.wrap(command, { writable }) : command;
  return { sandbox, state: { on: true } };
}
