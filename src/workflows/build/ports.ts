import type { Task } from '../../documents/plan/parse.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { Checkpoint, Underway } from '../../kernel/checkpoint.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Change, Failure, Gate } from '../../kernel/ports.ts';
import type { Workspace } from '../../kernel/workspace.ts';
import type { PlanFile } from '../plan-file.ts';
import type { Reviewer } from './reviewer.ts';

/** A task that `build` may pick, which always has an id. */
export type NamedTask = Task & { id: string };

export interface Verification {
  /** Whether a check has been skipped, for its `paths`, since they all ran. */
  readonly hasSkipped: boolean;
  /** Runs every check on the last good commit. */
  baseline(tree: string, signal: AbortSignal): Promise<Failure | null>;
  verify(
    change: Change,
    task: { checks: readonly string[]; skipNone: boolean },
    signal: AbortSignal,
  ): Promise<Failure | null>;
  /** The change that was last verified has landed. Returns whether any check stood behind it. */
  landed(): boolean;
}

export interface BuildPorts {
  runId: string;
  journal: Journal;
  checkpoint: Checkpoint;
  workspace: Workspace;
  planFile: PlanFile;
  verification: Verification;
  reviewer: Reviewer;
  isLanded: (id: string) => boolean;
  request(task: NamedTask, earlier: Underway): AgentRequest;
  /** Stops a change that holds a secret. */
  leakGate: Gate;
  redact: (text: string) => string;
  /** The last good commit has been found green: a task landed, or the baseline passed. */
  afterGreen(what: 'landing' | 'baseline', signal: AbortSignal): Promise<void>;
}
