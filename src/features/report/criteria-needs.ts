// The criteria that need a person, for the report, `status` and the dashboard. It must import no Node module.

import { groupBy } from '../../formats/group-by.ts';
import { clip } from '../../formats/text.ts';
import { counted, listed } from '../../formats/wording.ts';
import { RUN_SCENARIOS } from '../../journal/status.ts';
import { scenarioVerdict } from './labels.ts';
import type { CriterionStatus, CriterionTrace, SpecTrace } from './model.ts';

const NEEDING = ['failing', 'look', 'stale', 'unplanned'] as const;
const LONGEST_OUTPUT_LINE = 300;

export const SEE_PICTURES = 'vralphy web';

export type NeedingStatus = (typeof NEEDING)[number];

/** A scenario, or a finished task's check, that failed when it was last run. */
export interface FailedCommand {
  command: string;
  /** Words that follow the command. */
  verdict: string;
  summary: string;
  output: string;
  log: string | null;
  pictures: string[];
}

/** Criteria of one spec that need the same thing for the same reason. */
export interface CriteriaNeed {
  status: NeedingStatus;
  spec: string;
  /** Their ids in a list. It is empty for a spec that numbers none. */
  names: string;
  /** The criterion's words, if there is only one. */
  text: string | null;
  failures: FailedCommand[];
  look: CriterionTrace['look'];
  /** How to take a `look` off the list, as a sentence. */
  toDismiss: string | null;
  /** What to do, in words that lead up to the command. */
  advice: string;
  command: string;
}

export function needsPerson(status: CriterionStatus): status is NeedingStatus {
  return NEEDING.some((one) => one === status);
}

/** It has a scenario with no result for the present code. */
export function awaitsRun({ scenarios }: CriterionTrace): boolean {
  return scenarios.some(({ status, isCurrent }) => status !== 'withdrawn' && !isCurrent);
}

/** What is failing comes first. */
export function criteriaNeeds(specs: readonly SpecTrace[]): CriteriaNeed[] {
  return NEEDING.flatMap((status) =>
    specs.flatMap(({ path, exam, criteria }) => {
      const needing = criteria
        .filter((criterion) => criterion.status === status)
        .map((criterion) => {
          const look = status === 'look' ? criterion.look : null;
          const isSkipped = criterion.scenarios.some((scenario) => scenario.status === 'skipped');
          const toDismiss = look && !isSkipped ? `Once you are satisfied, delete its "look" line in ${exam}` : null;
          return { criterion, why: { failures: failuresOf(criterion), look, toDismiss, ...nextStepFor(criterion) } };
        });
      const groups = groupBy(needing, ({ why }) =>
        JSON.stringify({ ...why, failures: why.failures.map(({ command }) => command) }),
      );
      return [...groups.values()].flatMap(([first, ...others]) => {
        if (!first) return [];
        const names = listed(
          [first, ...others].flatMap(({ criterion }) => criterion.id ?? []),
          30,
        );
        const text = names && others.length === 0 ? first.criterion.text : null;
        return { status, spec: path, names, text, ...first.why };
      });
    }),
  );
}

export function failuresOf({ scenarios, evidence }: CriterionTrace): FailedCommand[] {
  const failed = scenarios
    .filter((scenario) => scenario.status === 'failed')
    .map((scenario) => ({ ...scenario, verdict: scenarioVerdict(scenario) }));
  // A task that fixed a scenario has that scenario as its check, and the two are one failure.
  const broken = evidence
    .filter(({ isOutdated }) => !isOutdated)
    .flatMap(({ taskId, brokenChecks }) =>
      brokenChecks.map((check) => ({
        ...check,
        verdict: `failed, and is the check of ${taskId}`,
        log: null,
        pictures: [],
      })),
    )
    .filter(({ command }) => !failed.some((scenario) => scenario.command === command));
  return [...failed, ...broken];
}

type NextStep = Pick<CriteriaNeed, 'advice' | 'command'>;

/** It `isCurrent` if it failed on the present code, and `isParked` if a task that would fix it is. */
export function nextStepForFailure({ isCurrent, isParked }: Record<'isCurrent' | 'isParked', boolean>): NextStep {
  if (!isCurrent) return { advice: 'To see whether it still fails', command: RUN_SCENARIOS };
  if (isParked) return { advice: 'A task for it is parked. To see why', command: 'vralphy tasks' };
  return { advice: 'To have it fixed', command: 'vralphy build' };
}

function nextStepFor(criterion: CriterionTrace): NextStep {
  const { status, scenarios, evidence } = criterion;
  if (status === 'failing') {
    const isCurrent = !awaitsRun(criterion);
    if (isCurrent && evidence.length === 0) return { advice: 'Commit a fix, and then run', command: RUN_SCENARIOS };
    return nextStepForFailure({ isCurrent, isParked: evidence.some(({ state }) => state === 'parked') });
  }
  if (status === 'look')
    return scenarios.some((scenario) => scenario.status === 'skipped')
      ? { advice: 'Judge it yourself, or install what the scenario lacks and run', command: RUN_SCENARIOS }
      : { advice: 'Judge it yourself. To see what the examiner left', command: SEE_PICTURES };
  if (awaitsRun(criterion))
    return { advice: 'Its scenarios have not been run on this code. To run them', command: RUN_SCENARIOS };
  const why = status === 'stale' ? 'Edited after the work landed' : 'Cited by no task';
  return { advice: `${why}. To plan the work`, command: 'vralphy plan' };
}

/** The first and the last lines of a long output, since a failure is usually in one of those. */
export function outputExcerpt(output: string, mostLines: number): string {
  const lines = output
    .trimEnd()
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => clip(line, LONGEST_OUTPUT_LINE));
  if (lines.length <= mostLines + 1) return lines.join('\n');
  const half = Math.ceil(mostLines / 2);
  return [...lines.slice(0, half), `… ${counted(lines.length - 2 * half, 'more line')}`, ...lines.slice(-half)].join(
    '\n',
  );
}
