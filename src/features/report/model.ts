import type { FlakyCheck, PlanChange } from '../../journal/history.ts';
import type { RunStatus } from '../../journal/status.ts';
import type { ChallengeResult } from '../../kernel/check.ts';
import type {
  ChangedSpec,
  CheckStatus,
  Doubt,
  Fault,
  ParkCause,
  ScenarioStatus,
  TaskRef,
} from '../../kernel/events.ts';
import type { Spending } from '../../kernel/state.ts';
import type { Stop } from '../../kernel/stop.ts';
import type { Proof } from '../../plan/trailers.ts';

/** Plain data, which is also what `--json` prints. A field named `said` holds an agent's own words. */
export interface Report {
  version: 1;
  run: Pick<RunStatus, 'message' | 'advice' | 'needsPerson'> & {
    id: string;
    /** `build` or `verify`. */
    workflow: string;
    state: RunStatus['phase'];
    stop: Stop | null;
    branch: string | null;
    /** The id of its loop, if it ran in a worktree. */
    loop: string | null;
    agents: string[];
    startedAt: string;
    lastEventAt: string;
    /** Holds its journal and logs. */
    folder: string;
    /** The project's folder. */
    root: string;
    /** What `--plan` calls the run's plan. */
    plan: string;
    acceptedFailures: string[];
    warnings: string[];
  };
  verdict: string;
  needs: Need[];
  /** Those that the plan holds now, whichever run stated them. `text` is the agent's words, and `command` settles it. */
  doubts: (Doubt & { command: string })[];
  brokenChecks: BrokenCheck[];
  unfinished: Unfinished;
  /** The specs that were edited or deleted since they were last planned. */
  changedSpecs: ChangedSpec[];
  specs: SpecTrace[];
  /** In the order of landing. */
  tasks: LandedTask[];
  /** Landed in this run, and reverted since. */
  dropped: TaskRef[];
  failures: FailedTask[];
  changes: { plan: PlanChange[]; guide: { taskId: string; added: string[]; removed: string[] }[] };
  recurring: Recurrence[];
  flaky: FlakyCheck[];
  spent: Record<'work' | 'verifying' | 'waiting' | 'discarded', Share>;
  commands: { to: string; run: string }[];
}

/** The time and money that went to one purpose. */
export interface Share {
  ms: number;
  spent: Spending;
}

/** A task that is parked in the plan as it is now. */
export interface Need extends TaskRef {
  cause: ParkCause;
  /** The agent's words, unless the cause is `failed`. */
  text: string;
  holdsUp: string[];
  command: string;
}

/** A finished task's check that failed when it was last run, and that no failing criterion shows. */
export interface BrokenCheck extends TaskRef {
  check: Evidence['brokenChecks'][number];
  /** What to do, in words that lead up to the command. */
  advice: string;
  command: string;
}

/** The work that the plan shows as unfinished, apart from parked tasks and those that they hold up. */
export interface Unfinished {
  tasks: TaskRef[];
  /** What builds them. `null` while a build is at work on them. */
  command: string | null;
  /** The lines of the plan that have an unticked box and are no task, so that no build takes them up. */
  passedOver: number[];
}

export interface LandedTask extends TaskRef {
  commit: string;
  /** `false` when the checked-out branch does not hold it. */
  isOnBranch: boolean;
  added: number;
  removed: number;
  /** The growth of the largest suite; `null` where the checks print no count. */
  testsAdded: number | null;
  attempts: number;
  agent: string | null;
  durationMs: number;
  /** `null` while any part of it is unknown. */
  costUsd: number | null;
  spent: Spending;
  proof: Proof;
  /** The checks of the attempt that landed. */
  checks: { name: string; status: CheckStatus; log: string | null }[];
  /** `null` for a run of a version that had no challenge. */
  challenge: ChallengeResult | null;
  review: { accepted: boolean; said: string } | null;
  said: string | null;
  /** What its builders wrote under it in the plan, apart from fields. */
  notes: string[];
  /** The files whose conflicts with other tasks vralphy resolved by itself. */
  merged: string[];
  /** Transcripts, oldest first. */
  logs: string[];
  risks: string[];
  /** A task with a higher score should be read sooner. */
  risk: number;
}

export interface Rejection {
  fault: Fault;
  reason: string;
  /** The check that failed, if one did. */
  check: string | null;
  /** That check's output, or else the transcript. */
  log: string | null;
  said: string | null;
}

/** A task with rejected attempts that did not land in the run. */
export interface FailedTask extends TaskRef {
  rejections: Rejection[];
  /** Where its work is kept, once it is parked. */
  ref: string | null;
  isParked: boolean;
}

/** One fault that several tasks ran into. */
export interface Recurrence {
  fault: Fault;
  check: string | null;
  times: number;
  tasks: string[];
  /** The commonest wording. */
  example: string;
  guardrail: string;
}

export interface SpecTrace {
  path: string;
  /** The path of its `exam.md`, if it has one. */
  exam: string | null;
  criteria: CriterionTrace[];
}

export type CriterionStatus =
  'proven' | 'tested' | 'built' | 'failing' | 'look' | 'unchecked' | 'ticked' | 'planned' | 'stale' | 'unplanned';

export interface CriterionTrace {
  /** `null` stands for the whole of a spec that numbers no criteria. */
  id: string | null;
  text: string;
  line: number;
  status: CriterionStatus;
  evidence: Evidence[];
  /** Those that were written for its present wording. */
  scenarios: ScenarioTrace[];
  /** What a person must judge. The pictures are the examiner's, as absolute paths. */
  look: { note: string; pictures: string[] } | null;
}

export interface ScenarioTrace {
  command: string;
  /** The examiner's words after the command and, if it was withdrawn, why. */
  note: string;
  /** How it ended when it was last run. `not-run`: this clone has no result for it. */
  status: ScenarioStatus | 'not-run' | 'withdrawn';
  /** A scenario that passes without the work proves nothing. `null` if that was not tried. */
  failsWithoutWork: boolean | null;
  /** The commit that it was last run on. */
  commit: string | null;
  /** That commit has the same code as HEAD. Only then does a pass count. */
  isCurrent: boolean;
  /** One line on why it did not pass. */
  summary: string;
  output: string;
  /** These are absolute paths. */
  log: string | null;
  pictures: string[];
}

export interface Evidence {
  taskId: string;
  /** `ticked` is done in the plan with no commit. */
  state: 'landed' | 'ticked' | 'open' | 'parked';
  commit: string | null;
  proof: Proof | null;
  checks: string[];
  /** Those of its checks that failed when they were last run, after it had landed. */
  brokenChecks: { command: string; summary: string; output: string }[];
  /** The task cites the spec but not this criterion, so its check is no proof of the criterion. */
  isLoose: boolean;
  /** The criterion was worded differently when the task landed. */
  isOutdated: boolean;
}
