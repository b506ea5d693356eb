// The broken checks of finished tasks that no criterion stands for, such as those of scaffolding.

import { type Project, projectAt } from '../../config/project.ts';
import { checkKey, EvidenceStore } from '../../journal/evidence.ts';
import { isNamed } from '../../plan/order.ts';
import type { Environment } from '../../system/command.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';
import { failuresOf, nextStepForFailure } from './criteria-needs.ts';
import { lastResults } from './exam-results.ts';
import { criteriaIn } from './labels.ts';
import type { BrokenCheck, SpecTrace } from './model.ts';
import { readSources, type Sources, traceSpecs } from './trace.ts';

/** For a view that has no sources yet. Where no check has ever failed, this does not read the history. */
export async function readBrokenChecks(project: Project, env: Environment): Promise<BrokenCheck[]> {
  const store = new EvidenceStore(project);
  const keys = verifiedPlan(project, { mayBeAbsent: true }).tasks.flatMap(({ checks }) => checks.map(checkKey));
  const stored = store.states().map((code) => store.read(code)?.byKey ?? {});
  if (!stored.some((results) => keys.some((key) => results[key]?.status === 'failed'))) return [];
  const sources = await readSources(project, env);
  return brokenChecksIn(sources, await traceSpecs(sources));
}

/** A check that several tasks have is listed under the first. */
export async function brokenChecksIn(
  { git, root, prefix, plan, commits }: Sources,
  specs: readonly SpecTrace[],
): Promise<BrokenCheck[]> {
  const results = await lastResults(new EvidenceStore(projectAt(root)), git, prefix);
  const landed = new Set(commits.flatMap(({ taskId, isReverted }) => (isReverted ? [] : taskId)));
  const shown = new Set(
    criteriaIn(specs)
      .flatMap(failuresOf)
      .map(({ command }) => command),
  );
  const broken: BrokenCheck[] = [];
  for (const { id, title, state, checks } of plan.tasks.filter(isNamed)) {
    for (const command of state === 'done' && landed.has(id) ? checks : []) {
      const result = results.get(checkKey(command));
      if (result?.status !== 'failed' || shown.has(command)) continue;
      shown.add(command);
      const isParked = plan.tasks.some((task) => task.state === 'blocked' && task.checks.includes(command));
      const { summary, output, isCurrent } = result;
      broken.push({ id, title, check: { command, summary, output }, ...nextStepForFailure({ isCurrent, isParked }) });
    }
  }
  return broken;
}
