import type { Dialogue, Session } from '../../../config/session.ts';
import { UserError } from '../../../errors.ts';
import { accept, requirePerson, sendBack } from '../../../features/report/review/decide.ts';
import {
  commitDiff,
  findLanded,
  isUndecided,
  type ReviewItem,
  type ReviewQueue,
  readReviewQueue,
  withDecisions,
} from '../../../features/report/review/queue.ts';
import { counted } from '../../../formats/wording.ts';
import { queueTable, revertView, taskCard } from '../../terminal/review.ts';
import { say, sayError, sayJson } from '../../terminal/say.ts';
import { type CommandContext, type Handler, here } from '../context.ts';
import { sessionOf } from './session.ts';

const SHORT_DIFF_LINES = 60;

type Choice = 'accept' | 'drop' | 'redo' | 'diff' | 'skip' | 'quit';

// A session traps Ctrl+C, and reading a run does not check for it. So each command reads before it makes its session.

export const reviewCommand: Handler = async (context) => {
  const { args, flags } = context;
  const queue = await readReviewQueue(here(flags), args[0] ?? flags.run);
  if (flags.json) return sayJson(queue);
  const session = sessionOf(context, revertView());
  const dialogue = process.stdout.isTTY && !flags.list ? session.dialogue : null;
  if (dialogue && queue.tasks.some(isUndecided)) await reviewEach(session, dialogue, queue);
  else say('result', queueTable(queue));
};

function deciding(
  act: (session: Session, item: ReviewItem, context: CommandContext) => string | Promise<string>,
): Handler {
  return async (context) => {
    requirePerson(here());
    const item = await findLanded(here(context.flags), context.args[0] ?? '', context.flags.run);
    say('result', await act(sessionOf(context, revertView()), item, context));
  };
}

export const acceptCommand = deciding(accept);
export const dropCommand = deciding((session, item) => sendBack(session, item, null));
export const redoCommand = deciding((session, item, { args }) => sendBack(session, item, args[1] ?? ''));

export const showCommand: Handler = async ({ args, flags }) => {
  const { task } = await findLanded(here(flags), args[0] ?? '', flags.run);
  const diff = await commitDiff(here(flags), task.commit);
  if (flags.json) sayJson({ ...task, diff });
  else process.stdout.write(taskCard(task, diff));
};

async function reviewEach(session: Session, dialogue: Dialogue, queue: ReviewQueue): Promise<void> {
  requirePerson(session);
  const { run, tasks } = queue;
  for (const [at, task] of tasks.entries()) {
    if (!isUndecided(task)) continue;
    process.stdout.write(`\n── ${at + 1} of ${tasks.length} ──\n`);
    if ((await reviewTask(session, dialogue, { run, task })) === 'quit') break;
  }
  const after = { ...queue, tasks: withDecisions(tasks, session) };
  const left = after.tasks.filter(isUndecided).length;
  say('result', `\n${left > 0 ? `${counted(left, 'task')} left. To go on: vralphy review` : queueTable(after)}`);
}

/** Asks until the task is decided or skipped. After a revert that cannot land, it asks again. */
async function reviewTask(session: Session, dialogue: Dialogue, item: ReviewItem): Promise<Choice> {
  const { task } = item;
  const diff = await commitDiff(session, task.commit);
  process.stdout.write(taskCard(task, diff, SHORT_DIFF_LINES));
  const choices: { name: string; value: Choice }[] = [
    { name: 'Accept', value: 'accept' },
    { name: 'Drop: revert it, and reopen the task', value: 'drop' },
    { name: 'Redo: the same, with a comment for the next attempt', value: 'redo' },
    ...(diff.split('\n').length > SHORT_DIFF_LINES ? [{ name: 'View the whole diff', value: 'diff' as const }] : []),
    { name: 'Skip for now', value: 'skip' },
    { name: 'Quit', value: 'quit' },
  ];
  for (;;) {
    const choice = await dialogue.choose(`What about ${task.id}?`, choices);
    if (choice === 'diff') process.stdout.write(taskCard(task, diff));
    else if (choice === 'drop' || choice === 'redo') {
      const comment = choice === 'redo' ? await dialogue.ask('What should be done differently?') : null;
      if (await trySendingBack(session, item, comment)) return choice;
    } else {
      if (choice === 'accept') say('result', accept(session, item));
      return choice;
    }
  }
}

async function trySendingBack(session: Session, item: ReviewItem, comment: string | null): Promise<boolean> {
  try {
    say('result', await sendBack(session, item, comment));
    return true;
  } catch (error) {
    if (!(error instanceof UserError) || session.signal.aborted) throw error;
    sayError(error.message, error.fix);
    return false;
  }
}
