import { oneLine } from './text.ts';

/** The trailers of a task's commit. They are its evidence, and outlast both the journal and the task's line in the plan. */
export const TRAILERS = {
  task: 'Vralphy-Task',
  spec: 'Vralphy-Spec',
  proof: 'Vralphy-Proof',
  reverts: 'Vralphy-Reverts',
} as const;

/**
 * What stands behind a task. `own-check`: its check failed before the work, and passes after it. `passed-before`: its
 * check passed all along, so only the general checks say anything. `general`: it has no check, or that was not tried
 * beforehand. `unchecked`: there was no check of any kind.
 */
export type Proof = 'own-check' | 'passed-before' | 'general' | 'unchecked';

export function trailersFor(
  taskId: string,
  specs: readonly { path: string; criteria: readonly string[] }[],
  proof: Proof,
): string {
  const cited = specs.map(({ path, criteria }) =>
    oneLine(criteria.length > 0 ? `${path}#${criteria.join(',')}` : path),
  );
  return [
    ...cited.map((spec) => `${TRAILERS.spec}: ${spec}`),
    ...(proof === 'general' ? [] : [`${TRAILERS.proof}: ${proof}`]),
    `${TRAILERS.task}: ${taskId}`,
  ].join('\n');
}
