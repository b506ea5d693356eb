import type { Verifier } from '../../checks/verifier.ts';
import type { Underway } from '../../journal/checkpoint.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { TargetBranch } from '../../landing/branch.ts';
import type { Gate } from '../../landing/landing.ts';
import type { NamedTask } from '../../plan/parse.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Checkpoint } from '../../workspace/checkpoint.ts';
import type { Backlog, PlanCopy } from './backlog.ts';
import type { Records } from './records.ts';
import type { Reviewer } from './reviewer.ts';

/** What builds one task at a time: in the user's checkout, or in a worktree. */
export interface Worker {
  workspace: Checkout;
  /** The plan file that its agents edit. */
  planCopy: PlanCopy;
  verifier: Verifier;
  reviewer: Reviewer;
  /** The gates that come before the checks. */
  firstGates: readonly Gate[];
  request(task: NamedTask, earlier: Underway): AgentRequest;
  /** Brings the workspace, and any work in it, to the branch's tip. Returns the files that conflict. */
  catchUp(): Promise<string[]>;
  /** Runs every check on the last good commit. */
  checkBaseline(signal: AbortSignal): Promise<Failure | null>;
}

/** What the workers of a build share. */
export interface BuildPorts {
  runId: string;
  /** The commit that the build began on. */
  startedFrom: string;
  backlog: Backlog;
  branch: TargetBranch;
  journal: Journal;
  /** The checkpoint of the user's checkout. */
  checkpoint: Checkpoint;
  records: Records;
  redact: (text: string) => string;
  /** `null` unless the run pushes. */
  publisher: { publish(commit: string, signal: AbortSignal): Promise<void> } | null;
}
