import type { Verifier } from '../../checks/verifier.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { TargetBranch } from '../../landing/branch.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Checkpoint } from '../../workspace/checkpoint.ts';
import type { ExamPlace } from '../exam/exams.ts';
import type { Backlog, PlanCopy } from './backlog.ts';
import type { RequestMaker } from './brief.ts';
import type { BuildEvidence } from './evidence.ts';
import type { HookHealth } from './hook-health.ts';
import type { Records } from './records.ts';
import type { Reviewer } from './reviewer.ts';

/** What builds one task at a time: in the user's checkout, or in a worktree. */
export interface Worker {
  workspace: Checkout;
  /** The plan file that its agents edit. */
  planCopy: PlanCopy;
  verifier: Verifier;
  reviewer: Reviewer;

  /** Brings the workspace, and any work in it, to the branch's tip. Returns the files that conflict. */
  catchUp(): Promise<string[]>;
  /** A worktree that holds no work. Where the worker builds in place, the first call opens one at `commit`. */
  examPlace(commit: string): Promise<ExamPlace>;
  /** Runs every check on the last good commit. */
  checkBaseline(signal: AbortSignal): Promise<Failure | null>;
}

/** What the workers of a build share. */
export interface BuildPorts {
  runId: string;
  /** A fix is one task and one commit, so that task also has to turn red checks green. */
  isFix: boolean;
  /** The commit that the build began on. */
  startedFrom: string;
  backlog: Backlog;
  branch: TargetBranch;
  journal: Journal;
  /** The checkpoint of the user's checkout. */
  checkpoint: Checkpoint;
  records: Records;
  evidence: BuildEvidence;
  hooks: HookHealth;
  /** From brief.ts. */
  requestFor: RequestMaker;
  redact: (text: string) => string;
  /** `null` unless the run pushes. */
  publisher: { publish(commit: string, signal: AbortSignal): Promise<void> } | null;
}
