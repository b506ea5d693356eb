import { dotted, duration } from '../../app/phrasing.ts';
import { verdictOf } from '../../app/report/verdict.ts';
import { taskHandle } from '../../app/tasks/find.ts';
import { countsText, type LastRun, type ProjectStatus } from '../../app/watch/status.ts';
import { gist } from '../../documents/wording.ts';
import { nameOfAsk } from '../../kernel/asks.ts';
import { projectName } from './letters.ts';

const MOST_PARKED_SHOWN = 10;

/** The end of a run's id, which is short enough to type on a phone. */
export const runTag = ({ id }: { id: string }): string => id.slice(id.lastIndexOf('-') + 1);

export function statusText({ root, plan, run }: ProjectStatus): string {
  const parked = plan.tasks
    .filter(({ state }) => state === 'blocked')
    .slice(0, MOST_PARKED_SHOWN)
    .map((task) => {
      const why = task.question === null ? 'is parked' : 'asks';
      return `${taskHandle(task)} ${why}: ${gist(task.question ?? task.blocked ?? '', 600)}`;
    });
  const head = `${projectName(root)}: ${countsText(plan)}`;
  return [head, ...(run ? runLines(run) : ['There has been no run.']), ...parked].join('\n');
}

function runLines(run: LastRun): string[] {
  const { state, journal } = run;
  const isLive = state === 'running' || state === 'paused';
  const head = [`Run ${runTag(run)}: ${state}`, verdictOf(journal, { isLive, dropped: 0 })];
  if (!isLive) return head;
  const { work, waiting, asks } = journal;
  const inHand = Object.values(work)
    .filter(({ inProgress }) => inProgress)
    .map(({ task, attempt, activity }) =>
      dotted(task && `${task.id} ${gist(task.title, 70)}`, `attempt ${attempt}`, activity),
    );
  return [
    ...head,
    ...inHand,
    ...(waiting ? [`Going on in ${duration(Math.max(0, waiting.until - Date.now()))}: ${gist(waiting.why, 200)}`] : []),
    ...asks.map((ask) => `${nameOfAsk(ask)} is waiting for an answer: ${gist(ask.text, 600)}`),
  ];
}
