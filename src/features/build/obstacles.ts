// A task is parked at once, and not tried three times, where no agent could make its checks pass.

import { absentPrograms, isPackagedTool, mayBeProvided, missingPrograms } from '../../checks/missing-program.ts';
import type { Obstacle } from '../../checks/sandbox-refusal.ts';
import type { CheckFailure } from '../../checks/verifier.ts';
import { gist, paragraphs } from '../../formats/wording.ts';
import type { Failure, Obstructed } from '../../kernel/ports.ts';
import { heldUpBy } from '../../plan/order.ts';
import type { NamedTask } from '../../plan/parse.ts';
import { PARK_SUBJECT } from '../../plan/trailers.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { BuildPorts } from './ports.ts';

/** Parks a task, before any call, if its own check needs a program that nothing will bring. Returns whether it did. */
export async function parkIfUnrunnable(task: NamedTask, workspace: Checkout, ports: BuildPorts): Promise<boolean> {
  const { backlog, records, checkpoint } = ports;
  const { id, title, checks } = task;
  if (checks.length === 0 || workspace.checkpoint.data.underway || checkpoint.savedWorkOf(id)) return false;
  const { top, gitDir } = workspace.git;
  const program = checks
    .flatMap((command) => absentPrograms(command, workspace.env('build', id), [top, gitDir]))
    .find((one) => !mayBeProvided(one, backlog.open()));
  if (program === undefined) return false;
  const reason = withRetry(notInstalled(program), id);
  backlog.annotate(id, 'blocked', reason);
  await records.commitPlan(`${PARK_SUBJECT} ${id}`);
  const holdsUp = heldUpBy(backlog.plan, id);
  workspace.journal.record({ type: 'parked', task: { id, title }, cause: 'failed', reason, ref: null, holdsUp });
  return true;
}

/**
 * What a failed check means for the task. An obstacle that is only suspected, or that the task may have been meant to
 * remove, is put to one more agent. It parks the task if the failure is then the same as `earlier`.
 */
export function withObstacle(
  red: CheckFailure,
  task: NamedTask,
  { root, earlier }: { root: string; earlier: Failure | null },
): Failure | Obstructed {
  const obstacle = red.obstacle ?? missingProgramOf(red, task, root);
  if (!obstacle) return red;
  if (obstacle.isCertain || red.summary === earlier?.summary)
    return { kind: 'obstructed', text: withRetry(obstacle.text, `${task.id} --from-parked`) };
  const hint = `It may be that ${obstacle.text}. If only the owner can solve that, write blocked: on the task.`;
  return { ...red, detail: paragraphs(hint, red.detail) };
}

function missingProgramOf(red: CheckFailure, task: NamedTask, root: string): Obstacle | null {
  const missing = missingPrograms(red.command, red, root).filter((program) => !mayBeProvided(program, []));
  const [program] = missing;
  if (program === undefined) return null;
  // The work may have broken a general check or a package script, or may have to add the package.
  const isTheAgents =
    !task.checks.includes(red.command) ||
    !red.command.includes(program) ||
    isPackagedTool(program) ||
    mayBeProvided(program, [task]);
  return { text: notInstalled(program), isCertain: !isTheAgents };
}

function notInstalled(program: string): string {
  return `its check needs the program ${gist(program, 80)}, which is not found. Install it, or correct the check`;
}

function withRetry(text: string, operands: string): string {
  return `${text}, then run: vralphy tasks retry ${operands}`;
}
