import { setTick } from '../documents/plan/edit.ts';
import type { Plan } from '../documents/plan/parse.ts';

/** Takes back every tick on a task that was unfinished when the attempt began. */
export function withoutUnverifiedTicks(plan: Plan, before: Plan): Plan {
  const unfinished = new Set(before.tasks.filter(({ state }) => state !== 'done').map(({ id }) => id));
  const ticked = plan.tasks.flatMap(({ id, state }) =>
    id !== null && state === 'done' && unfinished.has(id) ? id : [],
  );
  return ticked.reduce((result, id) => setTick(result, id, false), plan);
}
