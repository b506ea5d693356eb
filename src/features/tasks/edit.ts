import { readPlan, requirePlan } from '../../config/read-plan.ts';
import type { Setup } from '../../config/setup.ts';
import { specReader } from '../../config/specs.ts';
import { UserError } from '../../errors.ts';
import { jsonWith } from '../../formats/json.ts';
import { planNameOf, runsToShow } from '../../journal/find-runs.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { assignIds, highestId, type NewTask } from '../../plan/edit.ts';
import { spelledOut } from '../../plan/find-task.ts';
import { emptyPlan } from '../../run/briefing/prompts.ts';
import { sendToRun } from '../../run/inbox/owner.ts';
import { refuseAgent } from '../../run/inside-run.ts';
import { openRun, type Run } from '../../run/run.ts';
import { openCheckout } from '../../workspace/checkout.ts';
import { recover } from '../../workspace/recover.ts';
import { answerAsk, findAsk } from '../ask/answer.ts';
import { prepareEdit, type TaskEdit } from './changes.ts';
import { parkedRefOf } from './parked-work.ts';

export function addNewTask(setup: Setup, task: Omit<NewTask, 'id'>): Promise<string> {
  const specFile = task.spec?.replace(/#.*/, '');
  if (specFile && specReader(setup)(specFile) === null) {
    throw new UserError(
      `There is no spec ${specFile}.`,
      'Give --spec a path such as specs/auth.md or specs/auth.md#AC2.',
    );
  }
  return editPlan(setup, { verb: 'add', task });
}

export async function retryTask(setup: Setup, task: string, { fromParked = false }): Promise<string> {
  const id = spelledOut(task);
  const parkedRef = fromParked ? await parkedRefOf(setup, task) : null;
  if (fromParked && !parkedRef)
    throw new UserError(`${id} has no parked work.`, `Start it afresh: vralphy tasks retry ${id}`);
  return editPlan(setup, { verb: 'retry', task, parkedRef });
}

/** Sends the edit to the live run or, with none, makes it for the next build to commit. Returns a message for the user. */
export async function editPlan(setup: Setup, given: TaskEdit, by?: string): Promise<string> {
  // This is checked here too, since an agent's worktree has no live run that would refuse the edit.
  if (given.verb !== 'add' && given.verb !== 'import') refuseAgent(setup);
  const edit: TaskEdit = JSON.parse(jsonWith(setup.redact, given));
  if (edit.verb === 'answer') {
    const waiting = findAsk(runsToShow(setup), edit.task);
    if (waiting) return answerAsk(setup, waiting, edit.text, by);
  }
  const sendToLiveRun = (run: RunFolder) => {
    if (planNameOf(run) === setup.planSource.name) return sendToRun(run, { kind: 'edit', edit }, setup);
    throw new UserError(
      `A run on another plan, ${planNameOf(run)}, holds this checkout.`,
      'Name that plan with --plan, or wait for the run, or end it with: vralphy stop',
    );
  };
  return openRun(setup, (run) => editDirectly(run, edit), sendToLiveRun);
}

async function editDirectly(run: Run, edit: TaskEdit): Promise<string> {
  const checkout = await openCheckout(run);
  const { checkpoint, setup } = checkout;
  if (!setup.flags.dryRun) await recover(checkout);
  const mayBeFirst = edit.verb === 'add' || edit.verb === 'import';
  const listedPlan = mayBeFirst ? (readPlan(setup) ?? emptyPlan(setup)) : requirePlan(setup);
  const highestUsed = Math.max(checkout.ids.highestUsed, highestId(listedPlan));
  const { taskIds, edited, message } = prepareEdit(edit, listedPlan, { ...checkout.ids, highestUsed });
  if (setup.flags.dryRun) return `Nothing was changed. Without --dry-run: ${setup.redact(message)}`;
  const [taskId] = taskIds;
  if (taskId === undefined) return message;

  const withIds = assignIds(listedPlan, highestUsed);
  checkout.planFile().write(edited.text);
  checkpoint.reserveIdsUpTo(Math.max(highestUsed, highestId(withIds), highestId(edited)));
  if (edit.verb === 'retry') checkpoint.resetAttempts(taskId, edit.parkedRef, edited);
  return setup.redact(message);
}
