import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { atMost } from '../formats/wording.ts';
import { type Plan, parsePlan } from '../plan/parse.ts';
import { planProblems } from '../plan/validate.ts';
import type { Project } from './project.ts';
import { readUserText } from './user-text.ts';

const MOST_PROBLEMS_SHOWN = 5;

/** `null` when there is no plan file. */
export function readPlan({ root, planSource: { path } }: Project): Plan | null {
  const text = readUserText(join(root, path), path, 'plan');
  return text === null ? null : parsePlan(text, path);
}

export function requirePlan(project: Project): Plan {
  const { root, planSource } = project;
  const plan = readPlan(project);
  if (plan) return plan;
  const first = existsSync(join(root, LAYOUT.home)) ? '' : 'vralphy init, write a spec, then run ';
  throw new UserError(`There is no ${planSource.name} in ${root}.`, `Run ${first}vralphy plan.`);
}

/** Why this plan cannot be built, if there is a reason. */
export function planObstacle(plan: Plan, isLanded: (id: string) => boolean): UserError | null {
  const problems = planProblems(plan, isLanded);
  if (problems.length > 0) {
    const lines = problems.map(({ line, message }) => `${plan.path}:${line}: ${message}`);
    return new UserError(atMost(MOST_PROBLEMS_SHOWN, lines).join('\n'), 'Fix that, or have vralphy plan do it.');
  }
  if (plan.tasks.length > 0) return null;
  return new UserError(
    `No task can be found in ${plan.path}.`,
    'Run vralphy plan, which writes tasks from the specs and rewrites a table or prose as "- [ ] title" lines.',
  );
}
