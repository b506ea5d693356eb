// What the report's facts are called, in Markdown and on the dashboard.

import { counted, joined, listed } from '../../formats/wording.ts';
import { RUN_SCENARIOS } from '../../journal/status.ts';
import type { Proof } from '../../plan/trailers.ts';
import type {
  CriterionStatus,
  CriterionTrace,
  FailedTask,
  LandedTask,
  Report,
  ScenarioTrace,
  SpecTrace,
} from './model.ts';

export const PROOFS: Record<Proof, string> = {
  challenged: 'tests fail without the work',
  'own-check': 'own check',
  'passed-before': 'own check passed all along',
  general: 'general checks only',
  unchecked: 'no check',
};

/** In order, starting with the status that most needs the user's attention. */
export const STATUS_LABELS: Record<CriterionStatus, string> = {
  failing: 'failing',
  stale: 'stale',
  unplanned: 'not planned',
  look: 'to look at',
  unchecked: 'unchecked',
  ticked: 'ticked by hand',
  planned: 'planned',
  built: 'built',
  tested: 'tested',
  proven: 'proven',
};

/** No task covers the criterion as it is worded now, so `vralphy plan` has work to do. */
export const isGap = (status: CriterionStatus) => status === 'stale' || status === 'unplanned';

const ORDER = Object.keys(STATUS_LABELS) as CriterionStatus[];
/** What fails comes first, and then the rest from the strongest evidence down. */
const ORDER_IN_TALLY = [...new Set(['failing' as const, ...ORDER.toReversed()])];

const MEANINGS: Record<CriterionStatus, string> = {
  failing: "a scenario or a task's check failed when it was last run",
  proven: 'its scenarios pass on this code, and fail without the work',
  tested: "its task's tests fail without the work, which is evidence for the task and not for each criterion",
  built: "it has landed, and only the project's checks stand behind it",
  planned: 'a task for it is unfinished',
  ticked: 'its task has no commit, so it rests on your word',
  unchecked: 'it landed with no check at all',
  look: 'no program could judge it, so a person must',
  unplanned: 'no task cites it',
  stale: 'it was edited after its task landed',
};

export function criteriaIn(specs: readonly SpecTrace[]): CriterionTrace[] {
  return specs.flatMap(({ criteria }) => criteria);
}

/** Only the statuses that some criterion has. */
export function countStatuses(criteria: readonly CriterionTrace[]): [CriterionStatus, number][] {
  const countOf = (wanted: CriterionStatus) => criteria.filter(({ status }) => status === wanted).length;
  return ORDER_IN_TALLY.map((status): [CriterionStatus, number] => [status, countOf(status)]).filter(
    ([, count]) => count > 0,
  );
}

export function tallyOf(criteria: readonly CriterionTrace[]): string {
  return countStatuses(criteria)
    .map(([status, count]) => `${count} ${STATUS_LABELS[status]}`)
    .join(', ');
}

/** Explains the statuses that these criteria have, and no others. */
export function legendFor(criteria: readonly CriterionTrace[]): string {
  return countStatuses(criteria)
    .map(([status]) => `${STATUS_LABELS[status].replace(/^./, (first) => first.toUpperCase())}: ${MEANINGS[status]}.`)
    .join(' ');
}

export function byUrgency(one: CriterionTrace, other: CriterionTrace): number {
  return ORDER.indexOf(one.status) - ORDER.indexOf(other.status);
}

/** The specs with a failing criterion, and then the others. */
export function failingFirst(specs: readonly SpecTrace[]): SpecTrace[] {
  const fails = ({ criteria }: SpecTrace) => Number(criteria.some(({ status }) => status === 'failing'));
  return specs.toSorted((one, other) => fails(other) - fails(one));
}

/** How a scenario ended, and what that is worth, in words that follow its command. It holds no agent's text. */
export function scenarioVerdict({ status, failsWithoutWork, commit, isCurrent }: ScenarioTrace): string {
  if (status === 'withdrawn') return 'was withdrawn, and counts for nothing';
  if (status === 'not-run') return `has not been run in this clone (${RUN_SCENARIOS} runs it)`;
  const outcome = { passed: 'passed', failed: 'failed', skipped: 'could not be run on this machine' }[status];
  return joined('', [
    outcome,
    !isCurrent && ` when last run, on older code (${commit?.slice(0, 7)}; ${RUN_SCENARIOS} runs it again)`,
    failsWithoutWork === false && ', but passes without the work too, so it proves nothing',
  ]);
}

export function passedOverText(lines: readonly number[]): string {
  const boxes = counted(lines.length, 'unticked box that is not a task', 'unticked boxes that are not tasks');
  return `The plan has ${boxes}, at ${lines.length === 1 ? 'line' : 'lines'} ${listed(lines.map(String))}`;
}

/** What the challenge found of a task. */
export function challengeText({ challenge }: Pick<LandedTask, 'challenge'>): string {
  if (!challenge) return '';
  const untested = challenge.untested.map(({ path, name }) => `${name} (${path})`);
  const verdict = `${challenge.verdict === 'tested' ? 'tested' : 'not tested'}: ${challenge.why}`;
  return untested.length > 0 ? `${verdict}. No test depends on ${listed(untested, 8)}` : verdict;
}

export function failureText({ isParked, rejections }: FailedTask): string {
  return `${isParked ? 'parked' : 'unfinished'} after ${counted(rejections.length, 'rejected attempt')}`;
}

/** The purposes that any time or money went to. */
export function sharesOf({ spent }: Pick<Report, 'spent'>) {
  return [
    { name: 'Work', ...spent.work },
    { name: 'Checks and reviews', ...spent.verifying },
    { name: 'Waiting', ...spent.waiting },
    { name: 'Rejected and parked attempts', ...spent.discarded },
  ].filter((share) => share.ms > 0 || share.spent.calls > 0);
}
