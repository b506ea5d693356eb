// The checks of finished tasks are run again on the tip, since later work may have broken them.

import { isBuild } from '../../checks/check-list.ts';
import type { Verifier } from '../../checks/verifier.ts';
import { groupBy } from '../../formats/group-by.ts';
import { type CommandResult, checkKey, type Results } from '../../journal/evidence.ts';
import { isNamed } from '../../plan/order.ts';
import type { NamedTask, Plan } from '../../plan/parse.ts';
import type { Environment } from '../../system/command.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { isRepair } from './repairs.ts';
import { runTaskCheck } from './run-command.ts';

export interface FinishedCheck {
  key: string;
  command: string;
  /** It is one of the project's own checks too. */
  isGeneral: boolean;
  /** The tasks that have this check, in the plan's order. */
  tasks: NamedTask[];
}

const PASSED: CommandResult = { status: 'passed', summary: '', output: '', log: '', pictures: [] };

/**
 * A task that was ticked by hand is left out, since its check may never have passed. So is a general check where the
 * user has accepted failures.
 */
export function finishedChecks(
  plan: Plan,
  isLanded: (id: string) => boolean,
  { checks, accepted }: Verifier,
): FinishedCheck[] {
  const tasks = plan.tasks
    .filter(isNamed)
    .filter((task) => task.state === 'done' && isLanded(task.id) && !isRepair(task));
  const pairs = tasks.flatMap((task) => task.checks.map((command) => ({ command, task })));
  return [...groupBy(pairs, ({ command }) => command)]
    .map(([command, group]) => ({
      key: checkKey(command),
      command,
      isGeneral: checks.commands.includes(command),
      tasks: group.map(({ task }) => task),
    }))
    .filter(({ isGeneral }) => !(isGeneral && accepted.names.length > 0));
}

/** As many run side by side as the build has workers. One that fails counts only if it fails again by itself. */
export function runFinishedChecks(
  checks: readonly FinishedCheck[],
  { workspace, verifier }: { workspace: Checkout; verifier: Verifier },
  signal: AbortSignal,
): Promise<Results['byKey']> {
  const run = ({ command, tasks }: FinishedCheck, variables: Environment = {}) => {
    const env = { ...workspace.env('build', tasks[0]?.id ?? ''), ...variables };
    return runTaskCheck(workspace, verifier.checks.own(command), env, signal);
  };
  // A check may have landed without a worker's PORT, and may not work with one.
  const tries = workspace.port ? [{}, { PORT: workspace.setup.env.PORT }] : [{}];

  return workspace.inspect(async (tree) => {
    const results: Results['byKey'] = {};
    const due: FinishedCheck[] = [];
    for (const check of checks) {
      if (await verifier.hasPassed(check.command, tree)) results[check.key] = PASSED;
      else due.push(check);
    }
    // A task's check may need what the project's build writes.
    for (const build of verifier.checks.current.filter((check) => due.length > 0 && isBuild(check.run))) {
      await runTaskCheck(workspace, build, workspace.env('build'), signal);
    }
    const waiting = due.values();
    const runWaiting = async () => {
      for (const check of waiting) if (!signal.aborted) results[check.key] = await run(check);
    };
    await Promise.all(Array.from({ length: workspace.setup.settings.parallel }, runWaiting));
    for (const variables of tries)
      for (const check of checks)
        if (results[check.key]?.status === 'failed') results[check.key] = await run(check, variables);
    return signal.aborted ? {} : results;
  });
}
