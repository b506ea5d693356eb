import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readPlan } from '../config/read-plan.ts';
import { shelve } from '../features/build/saved-work.ts';
import { landedTaskIds } from '../git/task-commits.ts';
import { note } from '../kernel/events.ts';
import { finishAdvance } from '../landing/trunk.ts';
import { tickTask } from '../plan/edit.ts';
import { type Site, workerSite } from './site.ts';
import { isWorktree } from './worker-worktrees.ts';
import { Worktree } from './worktree.ts';

/** Shelves what the workers of a run that died had in hand. Its processes have been ended. */
export async function recoverWorkers(site: Site): Promise<void> {
  const { checkpoint, git, repository } = site;
  const { workers, advancing } = checkpoint.data;
  if (workers.length === 0) return;
  if (advancing && (await finishAdvance(git, advancing.commit))) tickLanded(site, advancing.taskId);
  site.landed = await landedTaskIds(git, repository.prefix);
  for (const [index, top] of workers.entries())
    if (isWorktree(top)) await recoverWorker(workerSite(site, top, index + 1), site);
  Object.assign(checkpoint.data, { workers: [], advancing: null });
  checkpoint.save();
}

/** The commit has the tick, unless git ignores the plan or the run died as it wrote its notes back. */
function tickLanded({ setup, run }: Site, taskId: string): void {
  const plan = readPlan(setup.root);
  if (plan?.tasks.some(({ id, state }) => id === taskId && state !== 'done'))
    run.planFile().write(tickTask(plan, taskId).text);
}

async function recoverWorker(site: Site, main: Site): Promise<void> {
  const { checkpoint, git } = site;
  const { inFlight, underway } = checkpoint.data;
  for (const lock of ['index.lock', 'HEAD.lock']) rmSync(join(git.gitDir, lock), { force: true });
  // An open task's id may have landed before, for an earlier plan or take.
  const isOpen = readPlan(main.setup.root)?.tasks.some(({ id, state }) => id === underway?.taskId && state !== 'done');
  if (!underway || (site.landed.has(underway.taskId) && !isOpen)) return;
  const base = inFlight?.build?.base ?? (await git.run(['rev-parse', 'HEAD']));
  const workspace = new Worktree(site, base, main.places.protected);
  const work = await workspace.setAside();
  checkpoint.data.underway = { ...underway, work };
  await shelve({ checkpoint, workspace }, main.checkpoint);
  note(main.run, `The last run was cut off during ${underway.taskId}. Its work is kept.`);
}
