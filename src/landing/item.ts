import type { Fault, TaskRef } from '../kernel/events.ts';
import type { Failure } from '../kernel/ports.ts';
import type { IdHistory } from '../plan/ids.ts';
import type { Plan } from '../plan/parse.ts';
import type { LessonEdit } from '../run/memory/store.ts';

/** Something to land as one commit. Its trial knows no more of it than this. */
export interface Item {
  commit: string;
  subject: string;
  /** The commits, earlier in the list, that it must not land without. */
  needs: readonly string[];

  /** What it comes to, given the real plan at that moment. */
  resolve(plan: Plan, ids: IdHistory): Resolved | Failure;
}

export interface Resolved {
  kind: 'resolved';
  /** The git command that stages its changes. `null` where only its plan counts. */
  apply: readonly string[] | null;
  /** Why its changes are not wanted, where that needs saying. */
  leftOut?: string;
  plan: Plan;
  message: string;
  /** They end a new message, which hooks may edit. A message without them has been through the hooks, and stays whole. */
  trailers?: string;
  task: TaskRef | null;
  /** Changes to the lessons. As a patch they would conflict with all others that were added meanwhile. */
  lessons?: readonly LessonEdit[];
  /** What must pass besides the general checks. */
  checks?: readonly string[];
  /** The id of the task that it undoes. */
  reverts?: string;
}

/** An item that did not land, and why. */
export interface Held {
  commit: string;
  subject: string;
  reason: string;
  fault?: Fault;
}
