import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { findProject, type Project, type ProjectRepository, projectFrom } from '../../config/project.ts';
import type { Session, View } from '../../config/session.ts';
import { bestEffort, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { checkpointFile, readCheckpoint } from '../../journal/checkpoint.ts';
import { LoopRecords } from '../../journal/loop-record.ts';
import { withCheckoutLock } from '../../run/lock.ts';
import { removeWorkers, workersOf } from './remove-workers.ts';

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
  const shown = [...(repository ? workersOf(repository, project) : []), ...targets];
  if (shown.length === 0) return view.say('result', `There is nothing of vralphy's in ${root}.`);

  view.say(
    'result',
    `${flags.dryRun ? 'Would remove' : 'This removes'}:\n${shown.map((path) => `  ${path}`).join('\n')}`,
  );
  if (flags.dryRun) return;
  // Without this, repeating the command in a nested project would go on to remove the project around it.
  if (options.force && options.from === undefined && root !== cwd)
    throw new UserError('Nothing was removed: that project is above this folder.', `Name it with: --from ${root}`);
  if (!options.force && !dialogue)
    throw new UserError('Nothing was removed: there is no terminal to confirm in.', 'Pass --force to go ahead.');
  if (!options.force && !(await dialogue?.confirm('Remove these?', false)))
    return view.say('result', 'Nothing was removed.');
  if (repository) {
    await removeWorkers(repository, project);
    nameWhatStays(repository, view);
  }
  // The last slash is dropped so that a symlink is removed, and not the folder that it points to.
  for (const path of targets) rmSync(path.replace(/[\\/]$/, ''), { recursive: true });
  view.say('result', 'Removed.');
  if (existsSync(join(root, LAYOUT.specs)))
    view.say('note', `${LAYOUT.specs}/ is kept: --remove-specs removes it too.`);
}

/** Once the checkpoint has gone, nothing else would say where partial work is. */
function nameWhatStays(repository: ProjectRepository, view: View): void {
  for (const { taskId, ref } of bestEffort(() => readCheckpoint(repository.stateDir).shelved) ?? [])
    if (ref) view.say('note', `The partial work on ${taskId} is kept. To get it back: git cherry-pick -n ${ref}`);
  for (const { id, top } of new LoopRecords(repository).all().filter(({ removed }) => !removed))
    view.say('note', `${top} is kept, with its copies of ignored files. To remove it: vralphy loops discard ${id}`);
}
