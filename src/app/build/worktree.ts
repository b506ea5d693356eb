import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { gist } from '../../documents/wording.ts';
import { EXIT, UserError } from '../../errors.ts';
import { detectSetup } from '../../gates/detect/index.ts';
import { duplicate } from '../../git/copies.ts';
import { readStatus } from '../../git/status.ts';
import { smallIgnoredFiles } from '../../git/user-files.ts';
import type { Stop } from '../../kernel/stop.ts';
import { capture } from '../../system/process.ts';
import { projectAt } from '../project.ts';
import type { Site } from '../run/site.ts';
import { type Setup, setupWith } from '../setup.ts';

const SETUP_TIMEOUT_MS = 30 * 60_000;

/** Builds from the last commit in a new worktree on a new branch, and leaves the user's checkout alone. */
export async function inWorktree(
  { setup, git, run, repository }: Site,
  buildThere: (setup: Setup) => Promise<Stop>,
): Promise<Stop> {
  const { env, view, signal } = setup;
  const branch = `vralphy/${run.id}`;
  // Outside the repository, where no test runner or linter of the user's would walk into it.
  const parent = join(env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local', 'state'), 'vralphy', 'worktrees');
  mkdirSync(parent, { recursive: true });
  const top = join(realpathSync(parent), `${basename(repository.top)}-${run.id}`);
  const root = join(top, repository.prefix).replace(/[\\/]$/, '');
  await git.run(['worktree', 'add', '--quiet', '-b', branch, top, 'HEAD']);
  view.say('note', `Building on the branch ${branch}, in ${top}`);
  await git.attempt(['-C', top, 'submodule', 'update', '--init', '--recursive'], {
    signal,
    timeoutMs: SETUP_TIMEOUT_MS,
  });

  const { ignored } = await readStatus(git, { withIgnored: true });
  for (const path of smallIgnoredFiles(repository.top, ignored)) duplicate(join(repository.top, path), join(top, path));
  const remove = `git worktree remove ${top}`;
  for (const command of detectSetup(root)) {
    view.say('note', `Setting it up: ${command}`);
    const shell = { file: '/bin/sh', args: ['-c', command], cwd: root, env };
    const { exitCode, stderr } = await capture(shell, { signal, timeoutMs: SETUP_TIMEOUT_MS });
    if (exitCode !== 0) {
      const fix = `Mend that in ${root}, and run vralphy build there. Or remove it with: ${remove}`;
      throw new UserError(`${command} failed in the worktree: ${gist(stderr.slice(-600), 600)}`, fix, EXIT.failed);
    }
  }
  try {
    return await buildThere(setupWith({ ...setup, cwd: root, dialogue: null }, projectAt(root), setup.config));
  } finally {
    view.say('result', `The work is on the branch ${branch}. To take it: git merge ${branch} && ${remove}`);
  }
}
