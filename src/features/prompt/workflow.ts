import { fenced, gist, paragraphs } from '../../formats/wording.ts';
import type { AgentRequest, AgentResult, EngineFailure, EngineSession } from '../../kernel/agent.ts';
import { type CommitRef, type Journal, note } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import { type Clock, type Failure, failure, type Outcome, type Step, type Workflow } from '../../kernel/ports.ts';
import { INTERRUPTED, type Stop, stop } from '../../kernel/stop.ts';
import { readSignal } from './completion.ts';
import { Course, type Rules, type Verdict, type Wait } from './stop-rules.ts';

export const ROLE = 'run';

/** One call for one iteration. */
export interface Turn {
  iteration: number;
  attempt: number;
}

export interface EndedTurn extends Turn {
  verdict: Verdict;
  said: string;
  tookMs: number;
  commits: CommitRef[];
}

export interface PromptPorts {
  journal: Journal;
  clock: Clock;
  meter: Meter;
  /** Each call goes on in the session of the one before. */
  sharesContext: boolean;
  /** What the agent may say to end the loop. */
  signals: RegExp[];
  /** The ending of a run that an earlier one left nothing to do. It stands only if the checks pass. */
  alreadyDone(): Stop | null;
  request(turn: Turn, signal: AbortSignal): Promise<AgentRequest>;
  check(signal: AbortSignal): Promise<Failure | null>;
  /** Runs the checks on an iteration's work and, if it is to be committed now, lands it. */
  checkAndCommit(turn: Turn, said: string, signal: AbortSignal): Promise<Failure | null>;
  /** Why the work is done, by any sign other than the agent's words. */
  isDone(turn: Turn, signal: AbortSignal): Promise<string | null>;
  /** Those made since it was last called. */
  newCommits(): Promise<CommitRef[]>;
  /** Of the last call, whose result the pool keeps to itself when it has the call repeated. */
  lastFailure(): EngineFailure | null;
  ended(turn: EndedTurn, signal: AbortSignal): Promise<void>;
}

const ALREADY_GREEN = stop('finished', 'The checks already pass, so no engine was called.');
const ONLY_QUOTED =
  'The last answer only quoted the completion signal, so it did not count. When the work is complete, give the signal on a line of its own, with no quotes or code marks.';

/** The same prompt, again and again. It counts for itself, since a retry is no new iteration. */
export class PromptLoop implements Workflow {
  readonly #rules: Rules;
  readonly #ports: PromptPorts;
  readonly #course: Course;
  #wait: { until: number; why: string } | null = null;
  #hasBegun = false;
  #session: EngineSession | undefined;
  /** What the next prompt must tell. */
  #red: Failure | null = null;
  #wasQuoted = false;

  constructor(rules: Rules, ports: PromptPorts) {
    this.#rules = rules;
    this.#ports = ports;
    this.#course = new Course(rules);
  }

  async next(signal: AbortSignal): Promise<Step | Stop> {
    const ifGreen = !this.#hasBegun && (this.#rules.untilGreen ? ALREADY_GREEN : this.#ports.alreadyDone());
    if (ifGreen) {
      this.#red = await this.#ports.check(signal);
      if (signal.aborted) return INTERRUPTED;
      if (!this.#red) return ifGreen;
    }
    this.#hasBegun = true;
    await this.#rest(signal);
    return this.#course.ending ?? this.#step(signal);
  }

  async #rest(signal: AbortSignal): Promise<void> {
    const { journal, clock, meter } = this.#ports;
    const wait = this.#wait;
    this.#wait = null;
    if (!wait || meter.limitReached()) return;
    journal.record({ type: 'waiting', ...wait });
    await clock.sleepUntil(Math.min(wait.until, meter.deadline ?? Infinity), signal);
  }

  #step(signal: AbortSignal): Step {
    const { journal, clock, sharesContext } = this.#ports;
    const turn = { iteration: this.#course.iteration, attempt: this.#course.attempt };
    const call = { prompt: '', startedAt: 0, endedAt: 0, said: '' };
    let verdict: Verdict | null = null;
    return {
      kind: 'step',

      begin: async () => {
        journal.record({
          type: 'attempt-started',
          task: null,
          attempt: turn.iteration,
          of: this.#rules.iterations ?? 0,
        });
        const request = await this.#ports.request(turn, signal);
        call.prompt = paragraphs(request.prompt, this.#news());
        call.startedAt = clock.now();
        return signal.aborted ? INTERRUPTED : { ...request, prompt: call.prompt, resume: this.#session };
      },
      judge: async (result) => {
        Object.assign(call, { said: result.text, endedAt: clock.now() });
        if (sharesContext) this.#session = result.session;
        verdict = await this.#judge(result, call.prompt, turn, signal);
        return outcomeOf(verdict);
      },
      settle: async ({ kind }) => {
        const judged = kind === 'unfinished' ? this.#unanswered(signal) : verdict;
        const tookMs = (call.endedAt || clock.now()) - call.startedAt;
        if (judged) await this.#end({ ...turn, verdict: judged, said: call.said, tookMs }, signal);
      },
    };
  }

  #news(): string {
    const red = this.#red;
    return paragraphs(
      red && `# The checks fail\n\nThe work counts only once this is mended: ${red.summary}`,
      red?.detail && fenced(red.detail),
      this.#wasQuoted && ONLY_QUOTED,
    );
  }

  async #judge(result: AgentResult, prompt: string, turn: Turn, signal: AbortSignal): Promise<Verdict> {
    const ports = this.#ports;
    if (result.failure) return failedBy(result.failure);
    const readings = ports.signals.map((pattern) => readSignal(result.text, prompt, pattern));
    const isClaimed = readings.includes('given');
    this.#wasQuoted = !isClaimed && readings.includes('quoted');
    this.#red = await ports.checkAndCommit(turn, result.text, signal);
    if (signal.aborted) return { kind: 'red', reason: 'interrupted' };
    if (this.#red && isClaimed)
      note(this.#ports.journal, 'The agent says that it is done, which counts only once the checks pass.');
    if (this.#wasQuoted)
      note(this.#ports.journal, 'The completion signal was only quoted or echoed, so it does not count.');
    if (this.#red) return { kind: 'red', reason: this.#red.summary };
    return { kind: 'passed', done: isClaimed ? 'The agent said that it is done' : await ports.isDone(turn, signal) };
  }

  /** A program that would not start has failed. A call that the service turned away has not. */
  #unanswered(signal: AbortSignal): Verdict | null {
    const cause = signal.aborted ? null : this.#ports.lastFailure();
    if (cause?.kind === 'overload') this.#plan(this.#course.takeRefusal());
    return cause?.kind === 'no-start' ? failedBy(cause) : null;
  }

  async #end(turn: Omit<EndedTurn, 'commits'>, signal: AbortSignal): Promise<void> {
    const { iteration, verdict, tookMs } = turn;
    const commits = await this.#ports.newCommits();
    const reason = verdict.kind === 'passed' ? null : verdict.reason;
    this.#ports.journal.record({ type: 'iterated', iteration, role: ROLE, failure: reason, commits });
    await this.#ports.ended({ ...turn, commits }, signal);
    this.#plan(this.#course.take(verdict, tookMs));
  }

  #plan(wait: Wait | null): void {
    this.#wait = wait && { until: this.#ports.clock.now() + wait.ms, why: wait.why };
  }
}

function failedBy({ kind, message }: EngineFailure): Verdict {
  return { kind: 'failed', reason: gist(message, 300), hasStarted: kind !== 'no-start' };
}

function outcomeOf(verdict: Verdict): Outcome {
  if (verdict.kind === 'passed') return { kind: 'kept' };
  return failure(verdict.reason, '', verdict.kind === 'red' ? 'check' : 'engine');
}
