// Runs a spec's scenarios on a commit, and again without the work behind each criterion.

import type { Exam } from '../../config/exams.ts';
import { groupBy } from '../../formats/group-by.ts';
import { type CommandResult, type Results, scenarioKey } from '../../journal/evidence.ts';
import type { ExamItem } from '../../plan/exam.ts';
import type { CleanCheckout } from '../../workspace/clean-checkout.ts';
import type { CriterionTrace, SpecTrace } from '../report/model.ts';
import { withBuildersTests } from './checkout.ts';
import { runScenario, type TimedResult } from './run-command.ts';
import { filesWithoutWork, workBehind } from './without-work.ts';

/** Without its work a product may hang, so the wait is cut to a few times that of a pass. */
const LEAST_TIMEOUT_MS = 10_000;
const TIMEOUT_FACTOR = 3;
const LONGEST_REPEATED_MS = 4000;

export interface Scenario {
  key: string;
  command: string;
  criterion: CriterionTrace;
}

/** The scenarios that stand, for the criteria as they are worded now. */
export function scenariosOf(exam: Exam, { criteria }: SpecTrace): Scenario[] {
  return criteria.flatMap((criterion) => {
    const isIts = (item: ExamItem) =>
      item.kind === 'scenario' && (criterion.id === null || item.criterion === criterion.id);
    const items = criterion.scenarios.length > 0 ? exam.items.filter(isIts) : [];
    return items.map((item) => ({ key: scenarioKey(exam, item), command: item.command, criterion }));
  });
}

/** `earlier` gives a scenario's last result. Whether it fails without the work is found out only once for that work. */
export async function runScenarios(
  clean: CleanCheckout,
  spec: string,
  scenarios: readonly Scenario[],
  earlier: (key: string) => CommandResult | undefined,
  signal: AbortSignal,
): Promise<Results['byKey']> {
  const run = async (command: string, options: { timeoutMs?: number; keepsPictures: boolean }) => {
    const result = await runScenario(clean.worktree, { spec, command, ...options }, signal);
    await clean.undoWrites();
    return result;
  };

  const onTip = new Map<string, TimedResult>();
  const failingOf = async (commands: Iterable<string>) => {
    for (const command of commands)
      if (!signal.aborted) onTip.set(command, await run(command, { keepsPictures: true }));
    return [...onTip].flatMap(([command, { status }]) => (status === 'failed' ? command : []));
  };
  const failedOnce = await failingOf(new Set(scenarios.map(({ command }) => command)));
  if (failedOnce.length > 0 && !signal.aborted) {
    // The product or a scenario may need a file that was taken for a test, so the second run has those too.
    const withoutTests = clean.changes;
    await clean.resetTo(withBuildersTests(withoutTests));
    if ((await failingOf(failedOnce)).length === failedOnce.length) await clean.resetTo(withoutTests);
  }
  if (signal.aborted) return {};

  const results: Results['byKey'] = {};
  const untried: (Scenario & { result: TimedResult; work: string })[] = [];
  for (const scenario of scenarios) {
    const result = onTip.get(scenario.command);
    if (!result) continue;
    const work = workBehind(scenario.criterion).join(' ');
    const known = earlier(scenario.key)?.withoutWork;
    const isKnown = result.status === 'passed' && known?.work === work && known.fails;
    results[scenario.key] = isKnown ? { ...result, withoutWork: known } : result;
    if (result.status === 'passed' && !isKnown) untried.push({ ...scenario, result, work });
  }

  // One scenario that needs the work is enough for its criterion, so the others are not run again.
  const shown = new Set(scenarios.filter(({ key }) => results[key]?.withoutWork).map(({ criterion }) => criterion));
  const isOpen = ({ criterion }: Scenario) => !shown.has(criterion);
  for (const [work, group] of groupBy(untried.filter(isOpen), (one) => one.work)) {
    await clean.change(await filesWithoutWork(clean, work.split(' ').filter(Boolean)));
    for (const [command, same] of groupBy(group, (one) => one.command)) {
      if (!same.some(isOpen)) continue;
      const timeoutMs = Math.ceil(LEAST_TIMEOUT_MS + TIMEOUT_FACTOR * (onTip.get(command)?.durationMs ?? 0));
      const first = await run(command, { timeoutMs, keepsPictures: false });
      // A failure by chance must not prove anything. One that took long to come is not waited for again.
      const isRepeated = first.status === 'failed' && first.durationMs < LONGEST_REPEATED_MS;
      const { status } = isRepeated ? await run(command, { timeoutMs, keepsPictures: false }) : first;
      if (signal.aborted) return {};
      if (status === 'failed') for (const { criterion } of same) shown.add(criterion);
      for (const { key, result } of same)
        results[key] = { ...result, withoutWork: { work, fails: status === 'failed' } };
    }
    await clean.reset();
  }
  return results;
}
