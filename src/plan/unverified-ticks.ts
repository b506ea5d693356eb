import type { Plan } from './parse.ts';
import { Rewrite } from './rewrite.ts';

/** Takes back every tick that the plan lacked when the attempt began, also on a task that is new or has lost its id. */
export function withoutUnverifiedTicks(plan: Plan, before: Plan): Plan {
  const verified = new Set(before.tasks.filter(({ state }) => state === 'done').map(({ id, title }) => id ?? title));
  const ticked = plan.tasks.filter(({ id, title, state }) => state === 'done' && !verified.has(id ?? title));
  const rewrite = new Rewrite(plan);
  for (const { line } of ticked) rewrite.setTick(line - 1, false);
  return rewrite.apply();
}
