import { counted, listed } from '../../formats/wording.ts';
import { SEE_TASKS } from '../../journal/status.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { RUN_AGAIN, type Stop, stop } from '../../kernel/stop.ts';
import type { Plan } from '../../plan/parse.ts';
import { doubtsIn } from '../../plan/remarks.ts';
import { countTasks, passedOverLines } from '../../plan/task-counts.ts';
import { readyTasks } from '../../plan/validate.ts';
import { passedOverText } from '../report/labels.ts';
import type { Backlog } from './backlog.ts';

function countsIn(backlog: Backlog) {
  return countTasks({ tasks: backlog.inScope(backlog.plan.tasks) });
}

export function tooManyParked(count: number): Stop {
  return stop(
    'needs-person',
    `${count} tasks in a row were parked, so the cause may be one that they share.`,
    SEE_TASKS,
  );
}

export function stillRed(fixId: string, { summary }: Failure): Stop {
  return stop(
    'needs-person',
    `The checks are red, and fixing them (${fixId}) is parked, so no task can land: ${summary}`,
    `Fix them yourself, or run vralphy tasks retry ${fixId}, or accept today's failing tests with vralphy build --accept-failures.`,
  );
}

export function attemptsUsedUp(backlog: Backlog, failing: readonly string[]): Stop {
  const { open, blocked } = countsIn(backlog);
  if (failing.length > 0)
    return stop('needs-person', `The attempts are used up. Still failing: ${listed(failing)}.`, RUN_AGAIN);
  if (blocked > 0)
    return stop('needs-person', `The attempts are used up, with ${counted(blocked, 'task')} parked.`, SEE_TASKS);
  return stop('count', `The attempts are used up, with ${counted(open, 'task')} left.`, RUN_AGAIN);
}

export function nothingLeft(backlog: Backlog): Stop {
  const { open, blocked } = countsIn(backlog);
  if (open + blocked === 0) {
    if (backlog.isNarrowed) return stop('finished', 'The chosen tasks are done.');
    const boxes = passedOverLines(backlog.plan);
    return stop(
      'finished',
      boxes.length > 0 ? `Every task is done. ${passedOverText(boxes)}.` : 'The plan is finished.',
    );
  }
  if (backlog.inScope(readyTasks(backlog.plan)).length > 0) {
    return stop(
      'needs-person',
      `Agents added more tasks than one run takes on, and ${counted(open, 'task is', 'tasks are')} left.`,
      'Look them over with vralphy tasks, then run vralphy build again.',
    );
  }
  const waiting = open > 0 ? `, holding up ${open} more` : '';
  return stop('needs-person', `${counted(blocked, 'task is', 'tasks are')} parked${waiting}.`, SEE_TASKS);
}

export function recordQuestions(journal: Journal, { tasks }: Plan): void {
  const open = tasks.flatMap(({ id, title, state, question }) =>
    id !== null && state === 'blocked' && question !== null ? { task: { id, title }, text: question } : [],
  );
  if (open.length > 0) journal.record({ type: 'questions', open });
}

export function recordDoubts(journal: Journal, plan: Plan): void {
  const open = doubtsIn(plan);
  if (open.length > 0) journal.record({ type: 'doubts', open });
}
