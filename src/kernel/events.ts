import type { EngineFailure, Usage } from './agent.ts';
import type { ChallengeResult, Finding } from './check.ts';
import type { HookPoint } from './hook.ts';
import type { Stop } from './stop.ts';

export interface TaskRef {
  id: string;
  title: string;
  /** For a group: the ids of all its tasks, of which `id` is one. */
  group?: string[];
}

/** What a builder said that it could not do or check. */
export interface Doubt extends TaskRef {
  text: string;
}

/** A spec that is no longer as it was when it was last planned. */
export interface ChangedSpec {
  path: string;
  change: 'edited' | 'deleted';
}

export interface CommitRef {
  id: string;
  subject: string;
}

export interface TaskCounts {
  open: number;
  done: number;
  blocked: number;
}

/** `null` for no limit. */
export interface Limits {
  attempts: number | null;
  usd: number | null;
  tokens: number | null;
  /** Epoch milliseconds. */
  until: number | null;
  /** The share of a subscription's window, from 0 to 1, at which the run waits. Absent for no limit. */
  usage?: number;
}

/** What is in force for a run. */
export interface RunHeader {
  runId: string;
  workflow: string;
  /** The name of its plan, unless that is `IMPLEMENTATION_PLAN.md`. */
  plan?: string;
  /** The `--plan` that later commands need in order to find the same plan, if they need one. */
  planFlag?: string;
  process: { pid: number; started: string };
  /** The first choice, then its fallbacks. */
  agents: string[];
  branch: string | null;
  tasks: TaskCounts;
  specs: number;
  limits: Limits;
  timeoutMs: number;
  idleTimeoutMs: number;
  checks: string[];
  /** How many open tasks have no check of their own. Older journals lack it. */
  tasksWithoutCheck?: number;
  acceptedFailures: string[];
  /** `null` where the workflow runs no code of the agent's. */
  sandbox: { on: true } | { on: false; why: string; fix: string | null } | null;
  push: boolean;
  /** `false` where the user has turned the exam off. Runs that have no exams lack it. */
  exam?: boolean;
  /** With `--economy`, who tries each task first. */
  firstTry?: string;
  /** The id of its loop, for a build in a loop's worktree. Older journals lack it. */
  loop?: string;
  /** The user's uncommitted files, which agents in a worktree do not see. At most 20 are named. */
  unseen?: { paths: string[]; count: number };
  /** The user's MCP servers that builders get, and those that they do not. Absent where there is none. */
  mcp?: { offered: string[]; withheld: string[] };
  /** Absent unless the run is parallel. */
  workers?: number;
  /** Present in a run of iterations, which has no plan. `subject` is its prompt or its hats, as the user named them. */
  free?: {
    subject: string;
    /** What ends it besides its limits, in words. */
    stops?: string[];
    /** The interval of the heartbeat line in piped output; `0` for never. */
    heartbeatMs?: number;
  };
}

export type CheckStatus = 'passed' | 'failed' | 'flaky' | 'accepted' | 'cached' | 'skipped';

/** `skipped`: it said that it cannot be run on this machine. */
export type ScenarioStatus = 'passed' | 'failed' | 'skipped';

export type ParkCause = 'failed' | 'blocked' | 'question';

/** Why an attempt was rejected. Unlike its wording, this is the same from one version to the next. */
export type Fault = 'check' | 'review' | 'no-claim' | 'engine' | 'conflict' | 'git-hook' | 'secret' | 'other';

/** `worker` counts from 1, and is there only in a parallel run. */
export type RunEvent = Happening & { worker?: number };

type Happening =
  | { type: 'run-started'; header: RunHeader }
  | { type: 'progress'; tasks: TaskCounts }
  /** `failing` are checks, and `accepted` counts the tests that failed as the user allows. */
  | { type: 'baseline'; failing: string[]; accepted?: number; tests: number | null; durationMs: number }
  | { type: 'accepted-failures'; names: string[] }
  /** `mending` is what was wrong with the work that it starts from. `of` is 0 for no limit. */
  | { type: 'attempt-started'; task: TaskRef | null; attempt: number; of: number; mending?: Fault }
  | { type: 'agent-started'; role: string; agent: string; log: string }
  | { type: 'activity'; text: string }
  | { type: 'usage'; soFar: Usage }
  /** `said` is the start of the agent's last message. */
  | { type: 'agent-finished'; role: string; agent: string; usage: Usage; failure: EngineFailure | null; said?: string }
  | { type: 'waiting'; until: number; why: string }
  | { type: 'check-started'; name: string; log: string }
  /** `flakyTests` are those that had failed in a `flaky` check, as far as its output names them. */
  | {
      type: 'check-finished';
      name: string;
      status: CheckStatus;
      durationMs: number;
      tests: number | null;
      flakyTests?: string[];
    }
  | { type: 'findings'; taskId: string; findings: Finding[] }
  | { type: 'reviewed'; taskId: string | null; accepted: boolean; reason: string }
  | ({ type: 'challenged'; taskId: string; durationMs: number } & ChallengeResult)
  /** Only in the journals of earlier versions, which ran a task's own check before any work on it. */
  | { type: 'tried-before'; taskId: string; failed: boolean }
  /** An examiner is about to be called. `null` stands for a spec that numbers no criteria. */
  | { type: 'exam-started'; spec: string; criteria: (string | null)[] }
  /**
   * `commit` is `null` if the examiner wrote nothing usable, or its exam could not land. An exam `isKept` all the same if
   * git ignores it, or has it already.
   */
  | { type: 'exam-finished'; spec: string; commit: string | null; isKept?: boolean }
  /** A spec's scenarios have been run on the tip. The lists hold criteria, and `unproven` those that pass without the work. */
  | {
      type: 'scenarios-run';
      spec: string;
      proven: string[];
      unproven: string[];
      failing: string[];
      look: string[];
      durationMs: number;
    }
  /** The reviewer has judged a builder's claim that a scenario or an earlier task's check is wrong. */
  | { type: 'disputed'; taskId: string; verdict: 'withdrawn' | 'stands' | 'ask'; reason: string }
  /** The notes that builders have added under a task, as its work is about to land. */
  | { type: 'noted'; taskId: string; notes: string[] }
  | { type: 'queued'; taskId: string; ahead: string[] }
  | { type: 'verified'; taskId: string; tree: string }
  /** `merged` are the files whose conflicts with other tasks vralphy resolved by itself. */
  | {
      type: 'landed';
      task: TaskRef;
      commit: string;
      added: number;
      removed: number;
      checked: boolean;
      merged?: string[];
    }
  /** `isFree`: it met a conflict, which uses none of the task's attempts. */
  | {
      type: 'rejected';
      task: TaskRef | null;
      attempt: number;
      of: number;
      reason: string;
      fault?: Fault;
      isFree?: true;
    }
  | { type: 'parked'; task: TaskRef; cause: ParkCause; reason: string; ref: string | null; holdsUp: string[] }
  /** Ends an attempt that has no task. `commits` are those that it brought, oldest first. */
  | { type: 'iterated'; iteration: number; role: string; failure: string | null; commits: CommitRef[] }
  /** Work of earlier iterations that vralphy has committed. */
  | { type: 'committed'; commit: CommitRef }
  /** An event among hats. `from` is `null` for vralphy's own, and `to` for one that ends the run. */
  | { type: 'emitted'; topic: string; payload: string; from: string | null; to: string | null }
  | { type: 'suspended'; task: TaskRef; files: string[] }
  | {
      type: 'planned';
      pass: number;
      added: TaskRef[];
      changed: TaskRef[];
      removed: TaskRef[];
      checks: { id: string | null; command: string }[];
    }
  /** What a build of the plan will take, as a run of `plan` ends. */
  | { type: 'estimated'; lines: string[] }
  /** The plan changed in a build, other than by a tick or a note. `during` is the task that was being built. */
  | { type: 'replanned'; during: string | null; added: TaskRef[]; changed: TaskRef[]; removed: TaskRef[] }
  /** Those that the plan holds as a run of `plan` or `build` ends, whichever run asked them. */
  | { type: 'questions'; open: { task: TaskRef; text: string }[] }
  /** Those that the plan holds as a build ends, whichever run stated them. */
  | { type: 'doubts'; open: Doubt[] }
  /** As a build starts. */
  | { type: 'specs-changed'; specs: ChangedSpec[] }
  /** An agent waits for an answer, with `vralphy ask`. `by` names the view that gave one. */
  | { type: 'asked'; askId: string; taskId: string | null; text: string; until: number }
  | { type: 'answered'; askId: string; text: string; by: string }
  | { type: 'unanswered'; askId: string }
  | { type: 'hook-started'; point: HookPoint; name: string; task: TaskRef | null; log: string }
  | { type: 'hook-finished'; point: HookPoint; name: string; failure: string | null; durationMs: number }
  /** From here on the run lands on a loop's branch, as it can no longer land on the user's. */
  | { type: 'branched'; branch: string; loop: string; why: string }
  | { type: 'paused'; why: string | null }
  | { type: 'resumed' }
  | { type: 'stopping'; now: boolean }
  | { type: 'steered'; text: string; keep: boolean }
  | { type: 'edited'; taskId: string; verb: string }
  | { type: 'notice'; level: 'note' | 'warning'; text: string }
  /** The only event that follows `run-ended`: the address of the run's pull request, or why it has none. */
  | { type: 'handed-over'; text: string; hasFailed: boolean }
  | { type: 'run-ended'; stop: Stop };

export const JOURNAL_VERSION = 1;

/** One line of the journal. `at` is in epoch milliseconds. */
export type JournalEntry = RunEvent & { v: number; seq: number; at: number };

export type Entry<Type extends JournalEntry['type']> = Extract<JournalEntry, { type: Type }>;

export interface Journal {
  record(event: RunEvent): void;
}

export const note = (journal: Journal, text: string) => journal.record({ type: 'notice', level: 'note', text });
export const warn = (journal: Journal, text: string) => journal.record({ type: 'notice', level: 'warning', text });
