import type { Project } from '../../config/project.ts';
import { readPlan, requirePlan } from '../../config/read-plan.ts';
import { readCheckpoint } from '../../journal/checkpoint.ts';
import { withoutUnverifiedTicks } from '../../plan/merge.ts';
import { type Plan, parsePlan } from '../../plan/parse.ts';

/** The plan, without any tick from an attempt that is still unverified or whose run died. */
export function verifiedPlan({ root, repository }: Project, { mayBeAbsent = false } = {}): Plan {
  const inFlight = repository && readCheckpoint(repository.stateDir).inFlight;
  if (!inFlight) return mayBeAbsent ? (readPlan(root) ?? parsePlan('')) : requirePlan(root);
  const before = parsePlan(inFlight.plan);
  return withoutUnverifiedTicks(readPlan(root) ?? before, before);
}
