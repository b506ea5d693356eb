import type { AgentRequest, AgentResult } from './agent.ts';
import type { Fault, Limits, TaskRef } from './events.ts';
import type { Stop } from './stop.ts';

/** What one engine call may still use. */
export type Allowance = Omit<Limits, 'attempts' | 'usage'>;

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

export interface Landed {
  kind: 'landed';
  commit: string;
  /** The lines that it added to and removed from each file. Paths are from the top of the repository. */
  files: { path: string; added: number; removed: number }[];
}

/** The work may be good, but it cannot land until a person has removed an obstacle. */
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
  | { kind: 'no-commit' }
  /** The step was cut off through no fault of the agent's. */
  | { kind: 'unfinished' };

/** One engine call and what follows from it. Once `begin` has returned a request, `settle` is called exactly once. */
export interface Step {
  kind: 'step';
  task?: TaskRef;
  /** `null` means that the step was not started, and that the workflow should be asked for one again. */
  begin(): Promise<AgentRequest | Stop | null>;
  /** Reads what the agent left and, where that is work to commit, lands it. */
  judge(result: AgentResult): Promise<Outcome | Stop>;
  settle(outcome: Outcome): Promise<void>;
}

/** The same step with another `begin` and `settle`. A spread would lose the methods of a class. */
export function wrapStep(step: Step, ends: Pick<Step, 'begin' | 'settle'>): Step {
  return { kind: 'step', task: step.task, judge: (result) => step.judge(result), ...ends };
}

export interface Workflow {
  next(signal: AbortSignal): Promise<Step | Stop>;
}
