// What a run's last message says of the criteria.

import { EXIT } from '../../errors.ts';
import { counted, joined, listed } from '../../formats/wording.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import type { CriterionStatus, SpecTrace } from '../report/model.ts';
import type { Failing } from './repairs.ts';

const SEE_REPORT = 'See the evidence with: vralphy report';

/** `specs/price.md AC1, AC2`, for each spec that has criteria of this status. */
export function namesWith(specs: readonly SpecTrace[], wanted: CriterionStatus): string {
  const bySpec = specs.flatMap(({ path, criteria }) => {
    const found = criteria.filter(({ status }) => status === wanted);
    return found.length > 0 ? joined(' ', [path, listed(found.flatMap(({ id }) => id ?? []))]) : [];
  });
  return joined('; ', [...bySpec.slice(0, 5), bySpec.length > 5 && `and ${counted(bySpec.length - 5, 'more spec')}`]);
}

/** A run that would end well needs a person if anything fails, and names all else that it has not shown to be met. */
export function withCriteria(ending: Stop, specs: readonly SpecTrace[], brokenChecks: readonly Failing[]): Stop {
  if (!['finished', 'count', 'needs-person'].includes(ending.reason)) return ending;
  const sentence = (label: string, names: string) => names && `${label}: ${names}.`;
  const tasks = listed(brokenChecks.flatMap(({ names }) => names));
  const failing = joined('; ', [namesWith(specs, 'failing'), tasks && `the check of ${tasks}`]);
  const message = joined(' ', [
    ending.message,
    sentence('Failing', failing),
    sentence('Edited since they were built', namesWith(specs, 'stale')),
    sentence('Not planned', namesWith(specs, 'unplanned')),
    sentence('For you to look at', namesWith(specs, 'look')),
  ]);
  if (!failing) return { ...ending, message };
  return exitCodeOf(ending) === EXIT.ok ? stop('needs-person', message, SEE_REPORT) : { ...ending, message };
}
