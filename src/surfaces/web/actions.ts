import * as z from 'zod';
import { flagOf } from '../../config/plan-source.ts';
import { movedTo } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { answerAsk, findAsk } from '../../features/ask/answer.ts';
import { controlRun } from '../../features/control/control-run.ts';
import { startRun } from '../../features/control/start-run.ts';
import { accept, sendBack } from '../../features/report/review/decide.ts';
import { findLanded } from '../../features/report/review/queue.ts';
import { editPlan, retryTask } from '../../features/tasks/edit.ts';
import { gist } from '../../formats/wording.ts';
import { allRuns, findRun, projectForRun, type StoredRun } from '../../journal/find-runs.ts';

const [task, text] = [z.string(), z.string()];

export const ACTION = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('build'), budget: z.string() }),
  z.object({ kind: z.literal('pause') }),
  z.object({ kind: z.literal('resume') }),
  z.object({ kind: z.literal('stop'), now: z.boolean() }),
  z.object({ kind: z.literal('steer'), text, keep: z.boolean() }),
  z.object({ kind: z.literal('answer'), task, text }),
  z.object({ kind: z.literal('answer-ask'), askId: z.string(), text }),
  z.object({ kind: z.literal('retry'), task, fromParked: z.boolean() }),
  z.object({ kind: z.literal('settle'), task }),
  z.object({ kind: z.literal('accept'), task }),
  z.object({ kind: z.literal('send-back'), task, comment: text.nullable() }),
]);

export type Action = z.infer<typeof ACTION>;

/** Does what the command of the same name does, and returns what to tell the user. */
export async function perform(session: Session, action: Action, runName: string | undefined): Promise<string> {
  const setup = () => loadSetup(sessionForRun(session, runName));
  switch (action.kind) {
    case 'build':
      return startBuild(session, runName === undefined ? null : findRun(session, runName), action.budget);
    case 'answer':
      return editPlan(setup(), { verb: 'answer', task: action.task, text: action.text }, 'web');
    case 'answer-ask':
      return answerAsk(session, findAsk(allRuns(session), action.askId), action.text, 'web');
    case 'retry':
      return retryTask(setup(), action.task, action);
    case 'settle':
      return editPlan(setup(), { verb: 'settle', task: action.task });
    case 'accept':
      return accept(session, await findLanded(session, action.task, runName));
    case 'send-back':
      return sendBack(session, await findLanded(session, action.task, runName), action.comment);
    default:
      return controlRun(session, action, runName);
  }
}

/** Builds the open tasks of a run's plan. A loop goes on in its worktree, or its finished tasks would be paid for again. */
async function startBuild(session: Session, run: StoredRun | null, budget: string): Promise<string> {
  const loop = run?.loop && !run.loop.removed ? run.loop.id : undefined;
  const { port: _, ...flags } = session.flags;
  const plan = loop ? undefined : flagOf(projectForRun(session, run).planSource);
  const given = loop ? {} : { plan, budget: budget.trim() || undefined };
  const started = await startRun({ ...session, flags }, [loop ? 'loops resume' : 'build', loop], given);
  return started.run === null ? gist(started.output, 400) : 'The build has begun. It goes on if this page is closed.';
}

/** A run's tasks are edited in its own plan, and a loop's in its worktree. */
function sessionForRun(session: Session, runName: string | undefined): Session {
  return movedTo(session, projectForRun(session, runName === undefined ? null : findRun(session, runName)));
}
