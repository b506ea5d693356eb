export interface Check {
  name: string;
  /** A shell command, run in the project's folder. */
  run: string;
  /** `0` for none. */
  timeoutMs: number;
  /** How often a failure is run again before it counts. */
  retries: number;
  /** The user has set `retries` to 0, so it is not run again in the hope that it is flaky. */
  isNeverRetried?: boolean;
  /** Globs. A task that touched none of them skips the check; with none, it always runs. */
  paths: readonly string[];
  /** A glob for the JUnit, TAP or JSON results that the command writes. */
  results?: string;
  /** It cannot run in two workers at once. Where this is not set, vralphy finds out. */
  exclusive?: boolean;
}

/** One file that a change touched. */
export interface FileDiff {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  /** The file's whole text on each side; empty where it is absent or binary. */
  before: string;
  after: string;
}

/** The path is relative to the project. */
export type ChangedFile = Pick<FileDiff, 'path' | 'status'>;

/** Work that has been staged as a git tree. */
export interface Change {
  taskId?: string;
  tree: string;
  /** Every file that differs from the base, except the plan. */
  files: ChangedFile[];
}

/** A sign that a change may have made the checks pass without earning it. */
export interface Finding {
  path: string;
  text: string;
}

export function findingText({ path, text }: Finding): string {
  return path ? `${path}: ${text}` : text;
}

/** What came of running a task's tests without its work. */
export interface ChallengeResult {
  /** `hollow` means that its new tests do not need the work. */
  verdict: 'tested' | 'hollow' | 'unjudged';
  why: string;
  /** The new functions that no test depends on. */
  untested: { path: string; name: string }[];
  /** How often the task's tests were run. */
  runs: number;
}
