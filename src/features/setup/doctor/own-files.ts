import { join } from 'node:path';
import { planObstacle, requirePlan } from '../../../config/read-plan.ts';
import { listSpecs, specReader } from '../../../config/specs.ts';
import { readUserText } from '../../../config/user-text.ts';
import { throwIfAny } from '../../../errors.ts';
import { LAYOUT } from '../../../formats/layout.ts';
import { plainText } from '../../../formats/text.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { criteriaOf } from '../../../plan/spec.ts';
import { planCountsText } from '../../../plan/task-counts.ts';
import { emptyPlan, loadPrompt, PROMPT_NAMES } from '../../../run/briefing/prompts.ts';
import { MOST_GUIDE_LINES } from '../briefs.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, warning } from './finding.ts';

export function diagnoseConfig({ setup, warnings }: DoctorContext): Finding {
  const { file } = setup().config;
  const found = warnings();
  if (found.length > 0) return warning(found.join('\n'), null);
  return file ? ok(file) : warning('There is no config file, so the defaults hold.', 'Run: vralphy init');
}

export function diagnoseTemplates({ setup }: DoctorContext): Finding {
  const { root } = setup();
  for (const name of PROMPT_NAMES) loadPrompt(root, name);
  const lines = readUserText(join(root, LAYOUT.guide), LAYOUT.guide)?.trimEnd().split('\n').length;
  if (lines === undefined) return warning(`There is no ${LAYOUT.guide}.`, 'Run: vralphy init');
  if (lines <= MOST_GUIDE_LINES) return ok(`the prompts, and a guide of ${counted(lines, 'line')}`);
  return warning(
    `The guide has ${lines} lines, and goes into every brief.`,
    `Cut ${LAYOUT.guide} to ${MOST_GUIDE_LINES}.`,
  );
}

export async function diagnosePlan({ setup, checkout }: DoctorContext): Promise<Finding> {
  const plan = requirePlan(setup());
  const isAsCreated = ['', emptyPlan(setup()).text.trim()].includes(plainText(plan.text).trim());
  if (isAsCreated) return warning('It has no task yet, so there is nothing to build.', 'Run: vralphy plan');
  const { landed } = await checkout();
  throwIfAny(planObstacle(plan, (id) => landed.has(id)));
  const readSpec = specReader(setup());
  const cited = new Set(
    plan.tasks.flatMap(({ state, specs }) => (state === 'done' ? [] : specs.map(({ path }) => path))),
  );
  const absent = [...cited].filter((path) => readSpec(path) === null);
  if (absent.length > 0)
    return warning(`Tasks cite specs that do not exist: ${listed(absent)}.`, 'Fix their spec: lines.');

  return ok(planCountsText(plan));
}

export function diagnoseSpecs({ setup }: DoctorContext): Finding {
  const specs = listSpecs(setup().root);
  if (specs.length === 0) return warning('There is no spec.', 'Run: vralphy spec <topic>');
  const readSpec = specReader(setup());
  const unnumbered = specs.filter((path) => criteriaOf(readSpec(path) ?? '').length === 0);
  if (unnumbered.length === 0) return ok(`${counted(specs.length, 'spec')}, with numbered criteria`);
  return warning(
    `No numbered criteria in ${listed(unnumbered)}.`,
    'Add lines such as "- AC1: ...", or run: vralphy spec <topic>',
  );
}
