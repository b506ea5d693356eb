import { planObstacle, requirePlan } from '../../config/read-plan.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import { gist, listed } from '../../formats/wording.ts';
import { addToIndex } from '../../git/committer.ts';
import { warn } from '../../kernel/events.ts';
import { stopIfInterrupted } from '../../kernel/stop.ts';
import { assignIds } from '../../plan/edit.ts';
import type { Plan } from '../../plan/parse.ts';
import { type Changes, sortChanges, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import { highestUsedId, type Site } from '../../workspace/site.ts';

const PATIENCE_MS = 60_000;

/** The plan, with an id on every unfinished task. */
export function buildablePlan(site: Site): Plan {
  const plan = requirePlan(site.setup.root);
  throwIfAny(planObstacle(plan, (id) => site.landed.has(id)));
  site.checkpoint.data.highestId = highestUsedId(site);
  return assignIds(plan, site.checkpoint.data.highestId);
}

export async function confirmOwnFiles({ setup, checkpoint }: Site, changes: Changes, isTrusted = false): Promise<void> {
  const obstacle = isTrusted ? null : unconfirmedObstacle(changes);
  const choices = [
    { name: 'No, stop', value: false },
    { name: 'Yes, the change is mine', value: true },
  ];
  if (obstacle && !(await setup.dialogue?.choose(`${obstacle.message} Is it yours?`, choices, PATIENCE_MS)))
    throw obstacle;
  checkpoint.data.unconfirmed = [];
}

/** Where the build can run without taking the user's uncommitted changes along. */
export async function settleUncommitted(site: Site, changes: Changes): Promise<'here' | 'worktree'> {
  const obstacle = uncommittedObstacle(changes);
  if (!obstacle) return 'here';
  const choice = await site.setup.dialogue?.choose(
    obstacle.message,
    [
      { name: 'Leave them be, and build in a separate worktree', value: 'worktree' as const },
      { name: 'Commit them, and build here', value: 'commit' as const },
      { name: 'Stop', value: 'stop' as const },
    ],
    PATIENCE_MS,
  );
  if (choice === 'worktree') return choice;
  if (choice !== 'commit') throw obstacle;
  const files = changes.status.entries.filter(({ path }) => changes.theirs.includes(path));
  const refusal = await site.committer.commitFiles(files, 'chore: save work in progress', site.setup.signal);
  stopIfInterrupted(site.setup.signal);
  if (refusal !== null) throw new UserError(`A git hook refused the commit: ${gist(refusal, 400)}`, obstacle.fix);
  return 'here';
}

/** Commits the specs, the plan (with its ids) and `.vralphy/`. */
export async function commitOwnFiles(site: Site, plan: Plan): Promise<void> {
  const { committer, places, git, run, setup } = site;
  run.planFile().write(plan.text);
  const { own, status, noise } = await sortChanges(site);
  // Left as they are, they would pass for the work of a check or a task.
  await addToIndex(git, noise);
  if (own.some((path) => path !== places.plan)) {
    const files = status.entries.filter(({ path }) => own.includes(path));
    const refusal = await committer.commitFiles(files, 'chore: update the specs and the plan', setup.signal);
    if (refusal === null) return;
    stopIfInterrupted(setup.signal);
    warn(run, `A git hook refused to commit ${listed(own)}, so only the plan is committed: ${gist(refusal, 200)}`);
  }
  if (own.includes(places.plan)) await committer.commitRecord(places.plan, 'chore: update the plan');
  else if (status.head === null)
    await git.run(['commit', '--quiet', '--no-verify', '--allow-empty', '--only', '-m', 'chore: begin']);
}
