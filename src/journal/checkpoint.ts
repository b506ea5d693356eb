// The format of the checkpoint, and how to read it. Only workspace/checkpoint.ts writes it.

import { join } from 'node:path';
import type { CheckMemory } from '../checks/verifier.ts';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import type { Failure } from '../kernel/ports.ts';
import type { TaskIdentity } from '../plan/task-identity.ts';
import { readStored } from '../system/files.ts';

export const CHECKPOINT_VERSION = 1;

/** A digest of each changed file, by its path from the top of the repository. */
export type Fingerprints = Record<string, string>;

/** An attempt that has begun and not ended. If a new run finds one, the run that wrote it has died. */
export interface ActiveAttempt {
  runId: string;
  /** The trusted plan when the attempt began. */
  plan: string;
  /** `null` in a planning pass. */
  build: { taskId: string; base: string; branch: string | null; group?: string[] } | null;
}

/** A task that has been tried, and is neither landed nor parked. */
export interface TaskProgress {
  taskId: string;
  /** What the task said. Checkpoints of earlier versions lack it. */
  task?: TaskIdentity;
  /** The task's notes before its first attempt. Any others are a builder's. */
  givenNotes?: string[];
  attempts: number;
  /** Attempts in a row that changed nothing. */
  idleAttempts: number;
  lastFailure: Failure | null;
  /** How often it has met a conflict, which uses no attempt. */
  conflicts?: number;
  /** The commit subject of its last attempt. After a conflict it stays that of the attempt before. */
  subject?: string;
  /** The newest rejected attempts, in short. `said` is the start of the agent's last message. */
  rejections?: { summary: string; detail: string; said: string }[];
  /** Present once the task has started afresh: the ref of the earlier work, if there was any. */
  setAside?: string | null;
  /** Its uncommitted files. */
  work: Fingerprints;
}

export function untried(taskId: string, knownFailure: Failure | null = null): TaskProgress {
  return { taskId, attempts: 0, idleAttempts: 0, lastFailure: knownFailure, work: {} };
}

/** A task that has been tried and is in no workspace now. Its work, if it has any, is under `ref`. */
export type SavedWork = Omit<TaskProgress, 'work'> & { ref: string | null };

/** What one run leaves for the next in the same checkout. These keys are stored, so they keep their names. */
export interface CheckpointData extends CheckMemory {
  inFlight: ActiveAttempt | null;
  underway: TaskProgress | null;
  shelved: readonly SavedWork[];
  /** The worktrees of a parallel run. If a new run finds any, the run that used them has died. */
  workers: readonly string[];
  /** The commit that the branch is being moved to. `taskId` is empty if the commit lands no task. */
  advancing: { commit: string; taskId: string } | null;
  highestId: number;
  /** The user's own files that changed while an agent ran. */
  unconfirmed: readonly string[];
  /** Untracked files that the checks wrote. */
  checkOutput: readonly string[];
  /** All the work is in the index, so any other new file is a check's. Checkpoints of earlier versions lack it. */
  isChecking?: boolean;
  /** The name of the plan that all of this is about. Absent for the usual one. */
  planName?: string;
  /** What is put by for the checkout's other plans, whose tasks may have the same ids. */
  otherPlans?: Record<string, Pick<CheckpointData, 'shelved' | 'highestId'>>;
}

export function planNameIn({ planName = LAYOUT.plan }: CheckpointData): string {
  return planName;
}

export const EMPTY_CHECKPOINT: Readonly<CheckpointData> = {
  inFlight: null,
  underway: null,
  shelved: [],
  workers: [],
  advancing: null,
  highestId: 0,
  unconfirmed: [],
  checkOutput: [],
  reported: {},
};

export function checkpointFile(stateDir: string): string {
  return join(stateDir, 'checkpoint.json');
}

export function readCheckpoint(stateDir: string): Readonly<CheckpointData> {
  const file = checkpointFile(stateDir);
  const fix = 'Delete it. If a run was cut off, first untick the task that it was working on.';
  const { v = 0, data = {} } = readStored<{ v: number; data: CheckpointData }>(file, fix) ?? {};
  if (v > CHECKPOINT_VERSION) throw new UserError(`${file} is from a newer vralphy.`, 'Update vralphy.');
  return { ...EMPTY_CHECKPOINT, ...data };
}

/** The last good commit of a checkout whose run is, or died, in the middle of a task. Its branch may be at an agent's commit. */
export function lastGoodCommit(stateDir: string): string | null {
  return readCheckpoint(stateDir).inFlight?.build?.base ?? null;
}
