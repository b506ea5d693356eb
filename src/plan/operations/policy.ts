import { listed } from '../../formats/wording.ts';
import { type Field, type FieldName, isProse, isReason, isRemark } from '../fields.ts';
import type { IsLanded } from '../ids.ts';
import type { Box } from '../outline.ts';
import { isUnfinished, type Plan, taskBoxes } from '../parse.ts';
import { awaitedIds } from '../validate.ts';
import { answered, type Operation } from './read.ts';

/** `ACCEPT`, or a refusal: the start of a sentence that the task's name completes. */
type Decision = typeof ACCEPT | string;

/** A role's rule for each kind of operation. A kind that has no rule is accepted. */
type Policy = { [Kind in Operation['kind']]?: Decision | ((operation: Operation & { kind: Kind }) => Decision) };

const ACCEPT = null;
const REFUSE_SILENTLY = '';
const MOST_TASKS_NAMED = 5;

/** Only a verified commit changes a tick, and a task keeps its id for good. */
const EVERYONE = {
  tick: 'Removed the unverified tick of',
  untick: 'Put back the tick of',
  renumber: 'Put back the id of',
  retitle: 'Put back the title of',
  'add-task': ({ task }) => (task.mark === 'ticked' ? 'A new task starts open: removed the tick of' : ACCEPT),
} satisfies Policy;

/**
 * A builder may add tasks and notes, edit prose, and tidy or prune finished tasks. A tick or a reason on its `own` task
 * is refused too, but silently, because the caller reads that as the builder's claim. It may state a doubt anywhere,
 * but only under its own task may it dispute, or take a doubt back.
 */
export function builderPolicy(given: Plan, own: Box | undefined, isLanded: IsLanded): Policy {
  const mayPrune = pruningRule(taskBoxes(given).filter(isUnfinished), isLanded);
  const ifFinished = ({ task, field }: { task: Box; field: Field }) =>
    isUnfinished(task) ? fieldRestored(field.name) : ACCEPT;
  return {
    ...EVERYONE,
    tick: ({ task }) => (task === own ? REFUSE_SILENTLY : EVERYONE.tick),
    'cross-out': 'Reopened the crossed-out',
    'remove-task': (removal) =>
      isUnfinished(removal.task) ? 'Put back the vanished' : (keepDoubts(removal) ?? mayPrune(removal)),
    'add-field': ({ task, field }) => {
      if (field.name === 'doubt' || (task === own && isRemark(field.name))) return ACCEPT;
      return task === own && isReason(field.name) ? REFUSE_SILENTLY : ifFinished({ task, field });
    },
    'remove-field': ({ task, field }) => {
      if (task === own && isRemark(field.name)) return ACCEPT;
      return field.name === 'doubt' ? fieldRestored('doubt') : ifFinished({ task, field });
    },
    'move-field': REFUSE_SILENTLY,
    'change-answers': REFUSE_SILENTLY,
  };
}

/**
 * A planner may do anything to an unfinished task, except tick it or change what the user has answered. The doubts of
 * a finished task are for the user to settle.
 */
export function plannerPolicy(given: Plan, isLanded: IsLanded): Policy {
  const hasAnswer = (task: Box) => answered(task).length > 0;
  const mayPrune = pruningRule(taskBoxes(given).filter(hasAnswer), isLanded);
  const unlessAnswered = ({ task, field }: { task: Box; field: Field }) =>
    (field.name === 'answer' && isUnfinished(task)) || answered(task).includes(field) ? REFUSE_SILENTLY : ACCEPT;
  return {
    ...EVERYONE,
    retitle: ({ task }) => (isUnfinished(task) ? ACCEPT : EVERYONE.retitle),
    'remove-task': (removal) =>
      hasAnswer(removal.task) ? 'An answer cannot be dropped: put back' : (keepDoubts(removal) ?? mayPrune(removal)),
    'add-field': unlessAnswered,
    'remove-field': (removal) =>
      removal.field.name === 'doubt' && !isUnfinished(removal.task) ? fieldRestored('doubt') : unlessAnswered(removal),
    'move-field': unlessAnswered,
    'change-answers': fieldRestored('answer'),
  };
}

/**
 * For edits that were made on an older copy of the plan, by a worker or on another branch. They may do what a builder
 * may, and also park a task, retry or answer a parked one, or settle a doubt.
 */
export function rebasePolicy(current: Plan): Policy {
  const mayPrune = pruningRule(taskBoxes(current).filter(isUnfinished), () => false);
  return {
    ...builderPolicy(current, undefined, () => false),
    'remove-task': (removal) => (isUnfinished(removal.task) ? 'Put back the vanished' : mayPrune(removal)),
    'add-field': ({ task, field: { name } }) =>
      isRemark(name) || (isUnfinished(task) && isProse(name)) ? ACCEPT : REFUSE_SILENTLY,
    'remove-field': ({ task, field: { name } }) =>
      isRemark(name) || (isUnfinished(task) && name === 'blocked') ? ACCEPT : REFUSE_SILENTLY,
    'change-answers': ACCEPT,
  };
}

/** A finished task may be pruned, unless an `after:` names it and no commit records it. */
function pruningRule(waiting: Box[], isLanded: IsLanded) {
  const awaited = awaitedIds(waiting);
  return ({ task: { id, mark }, isAwaited }: { task: Box; isAwaited: boolean }) =>
    mark === 'ticked' && id && (isAwaited || awaited.has(id)) && !isLanded(id) ? 'Put back the finished' : ACCEPT;
}

function keepDoubts({ task }: { task: Box }): Decision {
  const hasDoubt = !isUnfinished(task) && task.fields.some(({ name }) => name === 'doubt');
  return hasDoubt ? 'Only you can settle a doubt: put back' : ACCEPT;
}

export function fieldRestored(name: FieldName): string {
  return `Undid a change to the ${name}: of`;
}

/** Applies a policy, and records what was refused or corrected. */
export class Decisions {
  readonly refused: Operation[] = [];
  readonly #policy: Policy;
  readonly #tasksBySentence = new Map<string, Set<string>>();

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  accepts(operation: Operation): boolean {
    const rule = this.#policy[operation.kind] as Decision | ((operation: Operation) => Decision) | undefined;
    const verdict = typeof rule === 'function' ? rule(operation) : (rule ?? ACCEPT);
    if (verdict === ACCEPT) return true;
    this.refused.push(operation);
    if (verdict !== REFUSE_SILENTLY) this.report(verdict, operation.task);
    return false;
  }

  /** `sentence` is whole, or else the task's name completes it. */
  report(sentence: string, task?: Box): void {
    const names = this.#tasksBySentence.get(sentence) ?? new Set();
    if (task) names.add(task.id ?? `"${task.title.slice(0, 60)}"`);
    this.#tasksBySentence.set(sentence, names);
  }

  /** One sentence for each kind of thing that was undone. */
  sentences(): string[] {
    return [...this.#tasksBySentence].map(([sentence, names]) =>
      names.size === 0 ? `${sentence}.` : `${sentence} ${listed([...names], MOST_TASKS_NAMED)}.`,
    );
  }
}
