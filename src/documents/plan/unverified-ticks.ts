import { withTick } from './head.ts';
import type { Plan } from './parse.ts';
import { Rewrite } from './rewrite.ts';

/** Takes back every tick that the plan lacked when the attempt began, also on a task that is new or has lost its id. */
export function withoutUnverifiedTicks(plan: Plan, before: Plan): Plan {
  const verified = new Set(before.tasks.filter(({ state }) => state === 'done').map(({ id, title }) => id ?? title));
  const ticked = plan.tasks.filter(({ id, title, state }) => state === 'done' && !verified.has(id ?? title));
  if (ticked.length === 0) return plan;
  const rewrite = new Rewrite(plan);
  for (const { line } of ticked) rewrite.replace(line - 1, (text) => withTick(text, false));
  return rewrite.apply();
}
