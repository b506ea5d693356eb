import type { FileDiff } from './check.ts';
import type { Fingerprints } from './checkpoint.ts';
import type { Change, ChangedFile, Failure } from './ports.ts';

/** The checkout that a build works in. */
export interface Workspace {
  /** The last good commit. */
  readonly base: string;
  readonly branch: string | null;
  /**
   * Takes the checkout back from an agent: its commits become plain changes, and the user's files are restored.
   * A failure means that what the agent left cannot land.
   */
  reclaim(): Promise<Failure | null>;
  /** Fixes the work found by `reclaim`, and the plan, as a tree. */
  stage(): Promise<Pick<Change, 'tree' | 'files'>>;
  /** Leaves the work in place as plain changes, and says what it is. */
  setAside(): Promise<Fingerprints>;
  /** Keeps the work under a ref, which is returned, and goes back to the last good commit. */
  discard(label: string): Promise<string | null>;
  /** Brings back work that `discard` kept. Returns the files that conflict, or `null` if it could not. */
  restore(ref: string): Promise<string[] | null>;
  /** Runs something on the last good commit, and undoes what that writes to tracked files. */
  inspect<Result>(look: (tree: string) => Promise<Result>): Promise<Result>;
  /** Whether the last good commit holds work since `commit` that is no task's. */
  hasUsersCommitsSince(commit: string): Promise<boolean>;
  readChanges(files: readonly ChangedFile[]): Promise<FileDiff[]>;
  /** A unified diff of at most about `maxChars`, in which the paths in `first` lead. */
  diff(from: string, to: string, options: { first: readonly string[]; maxChars: number }): Promise<string>;
}
