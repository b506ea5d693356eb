import type { Project } from '../../config/project.ts';
import { readPlan, requirePlan } from '../../config/read-plan.ts';
import { planNameIn, readCheckpoint } from '../../journal/checkpoint.ts';
import { withoutUnverifiedTicks } from '../../plan/merge.ts';
import { type Plan, parsePlan } from '../../plan/parse.ts';

/** The plan, without any tick from an attempt that is still unverified or whose run died. */
export function verifiedPlan(project: Project, { mayBeAbsent = false } = {}): Plan {
  const { repository, planSource } = project;
  const checkpoint = repository && readCheckpoint(repository.stateDir);
  const inFlight = checkpoint && planNameIn(checkpoint) === planSource.name && checkpoint.inFlight;
  if (!inFlight) return mayBeAbsent ? (readPlan(project) ?? parsePlan('', planSource.path)) : requirePlan(project);
  const before = parsePlan(inFlight.plan, planSource.path);
  return withoutUnverifiedTicks(readPlan(project) ?? before, before);
}
