import type { Step } from '../kernel/ports.ts';

/** The same step, with another beginning and ending. A spread would lose the methods of a class. */
export function wrapStep(step: Step, ends: Pick<Step, 'begin' | 'settle'>): Step {
  return { kind: 'step', task: step.task, gates: step.gates, collect: (result) => step.collect(result), ...ends };
}
