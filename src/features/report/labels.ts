// What the report's facts are called, in Markdown and on the dashboard.

import { counted } from '../../formats/wording.ts';
import type { Proof } from '../../plan/trailers.ts';
import type { CriterionStatus, FailedTask, Report } from './model.ts';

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

export const LEGEND =
  "Proven means that the task's own check failed before the work and passed after it; built, that only the general checks stand behind it; stale, that it was edited after its task landed.";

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
