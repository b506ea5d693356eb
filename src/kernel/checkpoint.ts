import type { Failure } from './ports.ts';

export const CHECKPOINT_VERSION = 1;

/** A digest of each changed file, by its path from the top of the repository. */
export type Fingerprints = Record<string, string>;

/** An attempt that has begun. One that is found at start belongs to a run that died. */
export interface InFlight {
  runId: string;
  /** The plan as it stood. */
  plan: string;
  /** `null` in a plan pass. */
  build: { taskId: string; base: string; branch: string | null } | null;
}

/** A task that has been tried, and is neither landed nor parked. */
export interface Underway {
  taskId: string;
  attempts: number;
  /** Attempts in a row that changed nothing. */
  idleAttempts: number;
  lastFailure: Failure | null;
  /** Whether its own check failed before any work; absent if that was not tried. */
  failedBefore?: boolean;
  work: Fingerprints;
}

export function untried(taskId: string, knownFailure: Failure | null = null): Underway {
  return { taskId, attempts: 0, idleAttempts: 0, lastFailure: knownFailure, work: {} };
}

/** A task that has been tried, and whose work, if it has any, waits under a ref for whoever takes it up. */
export type Shelved = Omit<Underway, 'work'> & { ref: string | null };

/** What one run hands on to the next in the same checkout. */
export interface CheckpointData {
  inFlight: InFlight | null;
  underway: Underway | null;
  shelved: Shelved[];
  /** The worktrees of a parallel run. Any that are found at start belong to a run that died. */
  workers: string[];
  /** The last commit that a parallel run set out to move the branch to. */
  advancing: { commit: string; taskId: string } | null;
  highestId: number;
  /** The user's own files that changed while an agent ran. */
  unconfirmed: string[];
  /** Untracked files that the checks wrote. */
  checkOutput: string[];
  /** The tests that ran on the last good commit, for each command with accepted failures. */
  reported: Record<string, string[]>;
  /** The commands that passed on one tree. */
  passed: { tree: string; checks: Record<string, { durationMs: number; tests: number | null }> };
}

export interface Checkpoint {
  data: CheckpointData;
  save(): void;
  /** For a change that recovery would work out by itself, and that the next attempt is likely to save anyway. */
  saveSoon(): void;
}

/** Of checks that have never run. */
export function blankMemory(): Pick<CheckpointData, 'passed' | 'reported'> {
  return { passed: { tree: '', checks: {} }, reported: {} };
}
