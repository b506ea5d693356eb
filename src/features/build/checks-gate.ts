import type { Surroundings } from '../../checks/verifier.ts';
import { listed, paragraphs } from '../../formats/wording.ts';
import { tasksThatChanged } from '../../git/task-commits.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { Gate } from '../../landing/landing.ts';
import type { NamedTask, Plan, Task } from '../../plan/parse.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { withHiddenFiles } from '../../workspace/hide-files.ts';
import { isRepair } from '../exam/repairs.ts';
import { withObstacle } from './obstacles.ts';
import type { Worker } from './ports.ts';

const AFTER_MERGE = 'Other tasks have landed meanwhile, and their changes were merged with yours in';

interface Circumstances {
  plan(): Plan;
  ignorePathFilters: boolean;
  surroundings?: Surroundings;
  /** Why the last attempt failed. */
  earlier: Failure | null;
}

/** Runs the project's checks and the task's own. If vralphy has merged its lines with other tasks', theirs run too. */
export function checksGate(task: NamedTask, { workspace, verifier }: Worker, given: Circumstances): Gate {
  const { ignorePathFilters, surroundings, earlier } = given;
  return (change, signal, outdated) =>
    workspace.runChecks(async (hidden) => {
      const { files } = workspace.merged;
      const others = await mergedWith(workspace, given.plan());
      const checks = [...new Set([task, ...others].flatMap((one) => one.checks))];
      const stopped = AbortSignal.any([signal, outdated]);
      const red = await verifier.verify(change, { checks, ignorePathFilters, surroundings }, stopped);
      const outcome = red && withObstacle(red, task, { root: workspace.setup.root, earlier });
      if (outcome?.kind !== 'failed') return outcome;
      const detail = paragraphs(files.length > 0 && `${AFTER_MERGE} ${listed(files)}. Both must work.`, outcome.detail);
      return withHiddenFiles({ ...outcome, detail }, hidden, workspace.paths.prefix);
    });
}

/** The tasks with checks of their own that had changed the merged files. A repair's check runs again as the build ends. */
async function mergedWith({ git, base, merged }: Checkout, { tasks }: Plan): Promise<Task[]> {
  const checked = merged.since ? tasks.filter((task) => task.checks.length > 0 && !isRepair(task)) : [];
  const ids = checked.length > 0 ? await tasksThatChanged(git, `${merged.since}..${base}`, merged.files) : [];
  return checked.filter(({ id }) => id !== null && ids.includes(id));
}

export function isAfterMerge(failure: Failure | null): boolean {
  return failure?.detail.includes(AFTER_MERGE) ?? false;
}
