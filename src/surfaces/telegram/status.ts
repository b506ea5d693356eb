import { type ProjectStatus, type RunWithStatus } from '../../features/status/project-status.ts';
import { attemptName, dotted } from '../../formats/phrasing.ts';
import { gist } from '../../formats/wording.ts';
import { nameOfAsk } from '../../kernel/asks.ts';
import { workInProgress } from '../../kernel/state.ts';
import { taskHandle } from '../../plan/find-task.ts';
import { planCountsText } from '../../plan/task-counts.ts';
import { projectName } from '../../run/notify/notifications.ts';

const MOST_PARKED_SHOWN = 10;

/** The end of a run's id, which is short enough to type on a phone. */
export const runTag = ({ id }: { id: string }): string => id.slice(id.lastIndexOf('-') + 1);

export function statusText({ project: { root }, plan, run }: ProjectStatus): string {
  const parked = plan.tasks
    .filter(({ state }) => state === 'blocked')
    .slice(0, MOST_PARKED_SHOWN)
    .map((task) => {
      const why = task.question === null ? 'is parked' : 'asks';
      return `${taskHandle(task)} ${why}: ${gist(task.question ?? task.blocked ?? '', 600)}`;
    });
  const head = `${projectName(root)}: ${planCountsText(plan)}`;
  return [head, ...(run ? runLines(run) : ['There has been no run.']), ...parked].join('\n');
}

function runLines(run: RunWithStatus): string[] {
  const { state, status } = run;
  const head = [`Run ${runTag(run)}: ${status.phase}`, status.tally, gist(status.message, 300), ...status.advice];
  if (!status.isLive) return head;
  const active = workInProgress(state).map((work) =>
    dotted(work.task && `${work.task.id} ${gist(work.task.title, 70)}`, attemptName(work, state), work.activity),
  );
  return [
    ...head,
    ...active,
    ...state.asks.map((ask) => `${nameOfAsk(ask)} is waiting for an answer: ${gist(ask.text, 600)}`),
  ];
}
