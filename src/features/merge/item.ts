import type { Patch } from '../../git/patches.ts';
import type { TaskRef } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { IdHistory } from '../../plan/ids.ts';
import type { Plan } from '../../plan/parse.ts';
import type { LessonEdit } from '../../run/memory/store.ts';

/** A commit from elsewhere, or the revert of one, that is to land as one commit. */
export interface Item {
  commit: string;
  subject: string;
  /** The commits, earlier in the list, that it must not land without. */
  needs: readonly string[];

  /** Works out what to commit, given the real plan at that moment. */
  resolve(plan: Plan, ids: IdHistory): Resolved | Failure;
}

export interface Resolved {
  kind: 'resolved';
  /** `null` where only its plan counts. */
  patch: Patch | null;
  /** Why its changes are not wanted, where that needs saying. */
  leftOut?: string;
  plan: Plan;
  message: string;
  /** For a new message, which hooks may edit. A message without them has been through the hooks already, and stays as it is. */
  trailers?: string;
  task: TaskRef | null;
  /** Changes to the lessons. As a patch they would conflict with all others that were added meanwhile. */
  lessons?: readonly LessonEdit[];
  /** What must pass besides the general checks. */
  checks?: readonly string[];
  /** The ids of the tasks that it undoes. */
  reverts?: readonly string[];
}
