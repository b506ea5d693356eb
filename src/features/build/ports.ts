import type { AgentRequest } from '../../kernel/agent.ts';
import type { Checkpoint, Underway } from '../../kernel/checkpoint.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Change, ChangedFile, Failure, Gate, Landing } from '../../kernel/ports.ts';
import type { Workspace } from '../../kernel/workspace.ts';
import type { NamedTask } from '../../plan/parse.ts';
import type { Backlog } from './backlog.ts';
import type { PlanCopy } from './plan-copy.ts';
import type { Reviewer } from './reviewer.ts';

export type Staged = Pick<Change, 'tree' | 'files' | 'outdated'>;

export interface Verifier {
  /** Runs every check on the last good commit. */
  baseline(tree: string, signal: AbortSignal): Promise<Failure | null>;
  verify(
    change: Change,
    task: { checks: readonly string[]; skipNone: boolean },
    signal: AbortSignal,
  ): Promise<Failure | null>;
  /** Whether any of a task's own checks fails on the last good commit. */
  failsBefore(tree: string, task: NamedTask, signal: AbortSignal): Promise<boolean>;
  /** Whether any general check would stand behind these changes. */
  hasChecksFor(files: readonly ChangedFile[]): boolean;
  /** The change that was last verified has landed. Says whether any check stood behind it, and whether any was skipped. */
  landed(): { checked: boolean; skipped: boolean };
}

/** How a station's work gets onto the branch. */
export interface Route extends Landing {
  /** Brings the workspace, and any work in it, to the branch's tip. Returns the files that conflict. */
  catchUp(): Promise<string[]>;
  /** Lines the work up to land. `stage` is told which tasks will land first. */
  join(taskId: string, stage: (ahead: readonly string[]) => Promise<Staged>): Promise<Staged | Failure>;
  leave(hasLanded: boolean): Promise<void>;
}

/** The route of a build that works on the branch itself. */
export function inPlace(landing: Landing): Route {
  return { ...landing, catchUp: async () => [], join: (_, stage) => stage([]), leave: async () => {} };
}

/** Where one task at a time is built: the user's checkout, or a worker's worktree. */
export interface Station {
  /** Absent in the user's checkout. */
  worker?: number;
  journal: Journal;
  checkpoint: Checkpoint;
  workspace: Workspace;
  planCopy: PlanCopy;
  route: Route;
  verifier: Verifier;
  reviewer: Reviewer;
  /** What is looked at before the checks are run. */
  firstGates: readonly Gate[];
  request(task: NamedTask, earlier: Underway): AgentRequest;
}

/** vralphy's own files. Each is committed by itself and between tasks, so that it is never taken for a task's work. */
export interface Records {
  commitPlan(subject: string): Promise<void>;
  /** The list shrinks each time that the last good commit is found green. */
  commitAcceptedFailures(): Promise<void>;
  commitLessons(): Promise<void>;
}

/** What the stations of a run share. */
export interface BuildPorts extends Records {
  runId: string;
  backlog: Backlog;
  journal: Journal;
  /** That of the user's checkout. */
  checkpoint: Checkpoint;
  redact: (text: string) => string;
  /** `null` unless the run pushes. */
  publisher: { publish(commit: string, signal: AbortSignal): Promise<void> } | null;
}
