import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { findProject, type Project, projectFrom } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { checkpointFile } from '../../journal/checkpoint.ts';
import { withCheckoutLock } from '../../run/lock.ts';

interface CleanupOptions {
  from?: string;
  force?: boolean;
  removeSpecs?: boolean;
}

/** Removes vralphy's files from a project, and only those that it lists. */
export async function cleanup(session: Session, options: CleanupOptions): Promise<void> {
  const { cwd } = session;
  const project = { ...session, ...(options.from === undefined ? findProject(cwd) : projectFrom(cwd, options.from)) };
  return project.repository ? withCheckoutLock(project, () => remove(project, options)) : remove(project, options);
}

async function remove(project: Session & Project, options: CleanupOptions): Promise<void> {
  const { cwd, root, repository, flags, view, dialogue } = project;
  const paths = [`${LAYOUT.home}/`, LAYOUT.plan, ...(options.removeSpecs ? [`${LAYOUT.specs}/`] : [])];
  // The checkpoint goes too, or a later plan would inherit this one's unfinished task.
  const state = repository ? [checkpointFile(repository.stateDir)] : [];
  const targets = [...paths.map((path) => join(root, path)), ...state].filter((path) => existsSync(path));
  if (targets.length === 0) return view.say('result', `There is nothing of vralphy's in ${root}.`);

  view.say(
    'result',
    `${flags.dryRun ? 'Would remove' : 'This removes'}:\n${targets.map((path) => `  ${path}`).join('\n')}`,
  );
  if (flags.dryRun) return;
  // Without this, repeating the command in a nested project would go on to remove the project around it.
  if (options.force && options.from === undefined && root !== cwd)
    throw new UserError('Nothing was removed: that project is above this folder.', `Name it with: --from ${root}`);
  if (!options.force && !dialogue)
    throw new UserError('Nothing was removed: there is no terminal to confirm in.', 'Pass --force to go ahead.');
  if (!options.force && !(await dialogue?.confirm('Remove these?', false)))
    return view.say('result', 'Nothing was removed.');
  // The last slash is dropped so that a symlink is removed, and not the folder that it points to.
  for (const path of targets) rmSync(path.replace(/[\\/]$/, ''), { recursive: true });
  view.say('result', 'Removed.');
  if (existsSync(join(root, LAYOUT.specs)))
    view.say('note', `${LAYOUT.specs}/ is kept: --remove-specs removes it too.`);
}
