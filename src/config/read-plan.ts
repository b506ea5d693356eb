import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { planFlagFor } from '../formats/plan-flag.ts';
import { atMost, counted } from '../formats/wording.ts';
import { type Plan, parsePlan } from '../plan/parse.ts';
import { countTasks, describePassedOver } from '../plan/task-counts.ts';
import { planProblems } from '../plan/validate.ts';
import { annotatedText } from './plan-record.ts';
import type { Project } from './project.ts';
import { findTaskLists } from './task-lists.ts';
import { readUserText } from './user-text.ts';

const MOST_PROBLEMS_SHOWN = 5;
const MOST_LISTS_SHOWN = 20;
const PLAN_IT =
  'Run vralphy plan, which writes tasks from the specs and rewrites a table or prose as "- [ ] title" lines.';

/** `null` when there is no plan file. */
export function readPlan(project: Project): Plan | null {
  const { path } = project.planSource;
  const text = annotatedText(project, readUserText(join(project.root, path), path, 'plan'));
  return text === null ? null : parsePlan(text, path);
}

export function requirePlan(project: Project): Plan {
  const { root, planSource } = project;
  const plan = readPlan(project);
  if (plan) return plan;
  const lists = findTaskLists(root);
  if (lists.length > 0) throw new UserError(`There is no ${planSource.name} in ${root}.`, chooseAmong(lists));
  if (planSource.needsFlag)
    throw new UserError(`There is no ${planSource.name} in ${root}.`, 'Give --plan the path of a plan.');
  const first = existsSync(join(root, LAYOUT.home)) ? '' : 'vralphy init, write a spec, then run ';
  throw new UserError(`There is no ${planSource.name} in ${root}.`, `Run ${first}vralphy plan.`);
}

export function chooseAmong(lists: readonly Plan[]): string {
  const rows = lists.map((plan) => {
    const { open, blocked } = countTasks(plan);
    const left = open + blocked > 0 ? `${open + blocked} of ${counted(plan.tasks.length, 'task')} left` : 'finished';
    return `vralphy build ${planFlagFor(plan.path)}  # ${plan.list?.format.name ?? 'superpowers'}, ${left}`;
  });
  return ['These can be built as they are:', ...atMost(MOST_LISTS_SHOWN, rows)].join('\n');
}

/** Why this plan cannot be built, if there is a reason. */
export function planObstacle(plan: Plan, isLanded: (id: string) => boolean): UserError | null {
  const problems = planProblems(plan, isLanded);
  if (problems.length > 0) {
    const lines = problems.map(({ line, message }) => `${plan.path}:${line}: ${message}`);
    return new UserError(atMost(MOST_PROBLEMS_SHOWN, lines).join('\n'), 'Fix that, or have vralphy plan do it.');
  }
  if (plan.tasks.length > 0) return null;
  if (plan.passedOver.length > 0) {
    return new UserError(
      `${plan.path} has no task to build. ${describePassedOver(plan)}`,
      `To have a box built, move it under a heading such as "## Tasks", and take any "(optional)" or "(deferred)" off it.\n${PLAN_IT}`,
    );
  }
  return new UserError(`No task can be found in ${plan.path}.`, PLAN_IT);
}
