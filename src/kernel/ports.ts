import type { AgentRequest, AgentResult } from './agent.ts';
import type { FileDiff } from './check.ts';
import type { Fault, Limits, TaskRef } from './events.ts';
import type { Stop } from './stop.ts';

/** What one call may use. */
export type Allowance = Omit<Limits, 'attempts'>;

export interface Agent {
  /** As the user sees it: `claude/opus`. */
  label: string;
  run(request: AgentRequest, remaining: Allowance, signal: AbortSignal): Promise<AgentResult>;
}

export interface Clock {
  now(): number;
  /** Resolves early on abort. */
  sleepUntil(epochMs: number, signal: AbortSignal): Promise<void>;
  random(): number;
}

export interface Failure {
  kind: 'failed';
  /** One line, for the user and the plan. */
  summary: string;
  /** The useful part, for the next brief. */
  detail: string;
  fault?: Fault;
}

export function failure(summary: string, detail = '', fault?: Fault): Failure {
  return { kind: 'failed', summary, detail, fault };
}

/** The path is relative to the project. */
export type ChangedFile = Pick<FileDiff, 'path' | 'status'>;

/** Work that an agent claims is done, fixed as a git tree. */
export interface Change {
  kind: 'change';
  taskId: string;
  tree: string;
  /** All but the plan. */
  files: ChangedFile[];
  subject: string;
  trailers: string;
  /** Aborts when work that this change is built on turns out not to land. */
  outdated?: AbortSignal;
}

export interface Landed {
  kind: 'landed';
  commit: string;
  added: number;
  removed: number;
}

/** The work may be good, but only a person can clear its way. */
export interface Obstructed {
  kind: 'obstructed';
  text: string;
}

export type Outcome =
  | Landed
  | Failure
  /** The agent gave up, as it is allowed to. */
  | { kind: 'gave-up'; cause: 'blocked' | 'question'; text: string }
  | Obstructed
  /** The step has its result, and that needs no commit. */
  | { kind: 'kept' }
  /** The step was cut off through no fault of the agent's. */
  | { kind: 'unfinished' };

/** `null` lets the change through. */
export type Gate = (change: Change, signal: AbortSignal) => Promise<Failure | Obstructed | Stop | null>;

/** What passed is no longer what would land: a check or a hook changed the tree, or the branch has moved. */
export type Superseded = { kind: 'rewritten' } | { kind: 'outdated' };

export interface Landing {
  /** Where changes queue: waits for those ahead. `false` voids the gates' verdict, as they judged another tree. */
  awaitTurn?(hasPassed: boolean): Promise<boolean>;
  land(change: Change, signal: AbortSignal): Promise<Outcome | Superseded>;
}

/** One engine call and what follows from it. Once `begin` has returned a request, `settle` is called exactly once. */
export interface Step {
  kind: 'step';
  task?: TaskRef;
  begin(): Promise<AgentRequest | Stop>;
  /** Reads what the agent left. It is called again when its change is superseded. */
  collect(result: AgentResult): Promise<Change | Outcome>;
  gates: readonly Gate[];
  settle(outcome: Outcome): Promise<void>;
}

export interface Workflow {
  next(signal: AbortSignal): Promise<Step | Stop>;
}
