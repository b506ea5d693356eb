import { counted, gist, listed } from '../formats/wording.ts';
import type { TaskCounts } from '../kernel/events.ts';
import { stepsOf } from './edit.ts';
import { callsFor } from './groups.ts';
import { CROSSED_OUT } from './outline.ts';
import { isUnfinished, type Plan, type Task } from './parse.ts';

export function countTasks({ tasks }: { tasks: readonly Task[] }): TaskCounts {
  const counts = { open: 0, done: 0, blocked: 0 };
  for (const { state } of tasks) counts[state]++;
  return counts;
}

/** The lines of the unticked boxes that are not tasks. A box that was crossed out is no longer wanted. */
export function passedOverLines({ passedOver }: Plan): number[] {
  return passedOver.filter(({ heading }) => heading !== CROSSED_OUT).map(({ line }) => line);
}

export function planCountsText(plan: Plan): string {
  const { open, done, blocked } = countTasks(plan);
  return `${open} open, ${done} done, ${blocked} parked`;
}

export function describePassedOver({ passedOver }: Plan): string {
  const firstLines = new Map(passedOver.toReversed().map(({ heading, line }) => [heading, line]));
  const places = [...firstLines].reverse().map(([heading, line]) => `"${gist(heading, 40)}" (line ${line})`);
  return `Passed over ${counted(passedOver.length, 'box that is not a task', 'boxes that are not tasks')}: ${listed(places)}.`;
}

/** What an author may not expect of how their plan is read, a sentence for each thing. */
export function describeReading(plan: Plan): string[] {
  const { open } = countTasks(plan);
  const calls = callsFor(plan);
  const headings = plan.layout.boxes.filter((box) => box.isImplied && isUnfinished(box));
  const steps = headings.flatMap((box) => stepsOf(plan, box)).length;
  return [
    plan.list &&
      open > 0 &&
      `Read as a list of ${plan.list.format.name}: ${counted(open, 'open task')}, in ${counted(calls, 'engine call')}.`,
    headings.length > 0 &&
      `Read ${counted(headings.length, 'heading')} as a task each, from line ${(headings[0]?.line ?? 0) + 1}, with ${counted(steps, 'box', 'boxes')} as their steps.`,
    plan.passedOver.length > 0 && describePassedOver(plan),
  ].filter((sentence) => typeof sentence === 'string');
}
