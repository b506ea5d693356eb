import type { AgentRequest, AgentResult, EngineFailure } from './agent.ts';
import { type Journal, note } from './events.ts';
import { type Meter, PAST_DEADLINE } from './meter.ts';
import type { Agent, Clock } from './ports.ts';
import { INTERRUPTED, type Stop, stop } from './stop.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const PAST_RESET_MS = 5 * SECOND;

/** Waits double from `firstMs` up to `longestMs`. After `tries` failures in a row the run ends. */
const BACKOFF = {
  'usage-limit': { firstMs: 5 * MINUTE, longestMs: 60 * MINUTE, tries: Number.POSITIVE_INFINITY },
  overload: { firstMs: 2 * SECOND, longestMs: 10 * MINUTE, tries: 20 },
  'no-start': { firstMs: SECOND / 2, longestMs: SECOND, tries: 3 },
} as const;

/** One more than a task has attempts, so that no one task can account for them. */
const MOST_FAILURES_FROM_THE_START = 4;

type Passing = keyof typeof BACKOFF;

type Reply =
  | { kind: 'answer'; result: AgentResult }
  /** The same call is to be made again, once `waitForAgent` returns. */
  | { kind: 'repeat'; usesAttempt: boolean }
  | Stop;

interface Slot {
  agent: Agent;
  /** The failures in a row that keep the agent away, and until when. */
  away: { cause: Passing; failures: number; until: number; why: string } | null;
  /** Its calls on tasks, while every one has failed with output in no known form; `null` once one has not. */
  failuresFromTheStart: number | null;
}

/** The agents in order of preference, and the one policy for each class of engine failure. */
export class EnginePool {
  readonly #slots: [Slot, ...Slot[]];
  readonly meter: Meter;
  readonly #journal: Journal;
  readonly #clock: Clock;
  #lastUsed: Slot;
  #announcedWait = 0;

  constructor([first, ...rest]: readonly [Agent, ...Agent[]], meter: Meter, ports: { journal: Journal; clock: Clock }) {
    const slotFor = (agent: Agent): Slot => ({ agent, away: null, failuresFromTheStart: 0 });
    this.#slots = [slotFor(first), ...rest.map(slotFor)];
    this.#lastUsed = this.#slots[0];
    this.meter = meter;
    this.#journal = ports.journal;
    this.#clock = ports.clock;
  }

  /** `waited` tells the caller that the world may have changed since it last looked. */
  async waitForAgent(signal: AbortSignal): Promise<'ready' | 'waited' | Stop> {
    if (signal.aborted) return INTERRUPTED;
    const limit = this.meter.limitReached();
    if (limit) return limit;
    const { away } = this.#nextSlot();
    if (!away || away.until <= this.#clock.now()) return 'ready';
    const deadline = this.meter.deadline;
    if (deadline !== null && away.until >= deadline) {
      return { ...PAST_DEADLINE, message: `No engine is free before the deadline: ${away.why}.` };
    }
    if (away.until !== this.#announcedWait) this.#journal.record({ type: 'waiting', until: away.until, why: away.why });
    this.#announcedWait = away.until;
    await this.#clock.sleepUntil(away.until, signal);
    return 'waited';
  }

  async call(request: AgentRequest, signal: AbortSignal): Promise<Reply> {
    if (signal.aborted) return INTERRUPTED;
    const slot = this.#nextSlot();
    if (slot !== this.#lastUsed) {
      const text = slot === this.#slots[0] ? `Back on ${slot.agent.label}.` : `Moving on to ${slot.agent.label}.`;
      note(this.#journal, `${this.#limitNote()}${text}`);
      this.#lastUsed = slot;
    }
    const awayBefore = slot.away;
    const result = await this.meter.charge(async (share) =>
      judgedByItsTraces(await slot.agent.run(request, share, signal), request),
    );
    if (signal.aborted) return INTERRUPTED;
    // What another worker has learned since this call began is newer than its success, and the same as its failure.
    const reply = this.#replyTo(result, slot, slot.away === awayBefore);
    return (reply.kind === 'answer' && request.taskId ? blameEngine(slot, result) : null) ?? reply;
  }

  /** A call that is repeated in place, for one that leaves nothing in the tree. */
  async ask(request: AgentRequest, signal: AbortSignal): Promise<Exclude<Reply, { kind: 'repeat' }>> {
    for (;;) {
      const wait = await this.waitForAgent(signal);
      if (wait === 'waited') continue;
      const reply = wait === 'ready' ? await this.call(request, signal) : wait;
      if (reply.kind !== 'repeat') return reply;
    }
  }

  /** The first agent that is not at its usage limit, or else the one whose limit resets first. */
  #nextSlot(): Slot {
    const now = this.#clock.now();
    const freeAt = ({ away }: Slot) => (away?.cause === 'usage-limit' ? Math.max(away.until, now) : now);
    return this.#slots.reduce((best, slot) => (freeAt(slot) < freeAt(best) ? slot : best));
  }

  #limitNote(): string {
    const { away } = this.#lastUsed;
    return away && away.until > this.#clock.now() ? `${away.why}. ` : '';
  }

  #replyTo(result: AgentResult, slot: Slot, isNews: boolean): Reply {
    const { failure } = result;
    const { label } = slot.agent;
    switch (failure?.kind) {
      case 'login':
      case 'credit':
      case 'unknown-model':
        return stop('engine-failed', `${label}: ${failure.message}`, failure.fix);
      case 'usage-limit':
      case 'overload':
      case 'no-start':
        return this.#backOff(slot, failure.kind, failure, isNews);
      case 'budget':
        return this.meter.budgetStop();
      case 'aborted':
        return this.meter.limitReached() ?? INTERRUPTED;
      case 'context':
      case 'refusal':
      case 'crash':
      case 'hang':
        if (isNews) slot.away = null;
        return { kind: 'answer', result };
      case undefined:
        if (isNews) slot.away = null;
        if (!this.meter.isBlindTo(result.usage)) return { kind: 'answer', result };
        return stop(
          'budget',
          `${label} did not report what it used, so the budget cannot be enforced.`,
          'Update the engine, or run without --budget and --max-tokens.',
        );
    }
  }

  #backOff(slot: Slot, cause: Passing, failure: EngineFailure, isNews: boolean): Reply {
    const { label } = slot.agent;
    const { firstMs, longestMs, tries } = BACKOFF[cause];
    const failures = slot.away?.cause === cause ? slot.away.failures + Number(isNews) : 1;
    const usesAttempt = cause === 'no-start';
    if (failures >= tries || (usesAttempt && this.meter.outOfAttempts)) {
      const what = usesAttempt ? 'could not start' : `stayed out of reach for ${failures} calls`;
      return stop('engine-failed', `${label} ${what}: ${failure.message}`, failure.fix ?? 'Run: vralphy doctor');
    }
    const now = this.#clock.now();
    const backoff = Math.min(longestMs, firstMs * 2 ** (failures - 1)) * (0.75 + this.#clock.random() / 2);
    // A reset that has just passed is believed once; after that it would only repeat calls every few seconds.
    const stated = failure.retryAt !== undefined && (failure.retryAt > now || failures === 1) ? failure.retryAt : null;
    const margin = cause === 'usage-limit' ? PAST_RESET_MS : backoff;
    const until = Math.ceil(stated === null ? now + backoff : Math.max(stated, now) + margin);
    const why = cause === 'usage-limit' ? `${label} is at its usage limit` : `${label}: ${failure.message}`;
    if (isNews || until > (slot.away?.until ?? 0)) slot.away = { cause, failures, until, why };
    return { kind: 'repeat', usesAttempt };
  }
}

/** An engine that fails on one task after another, and has yet to finish a call, would only get them all parked. */
function blameEngine(slot: Slot, { failure }: AgentResult): Stop | null {
  if (!failure?.isOpaque || slot.failuresFromTheStart === null) {
    slot.failuresFromTheStart = null;
    return null;
  }
  if (++slot.failuresFromTheStart < MOST_FAILURES_FROM_THE_START) return null;
  return stop(
    'engine-failed',
    `${slot.agent.label} has failed in each of its ${slot.failuresFromTheStart} calls: ${failure.message}`,
    'vralphy logs has its output. Once it can exit 0, reopen any parked task with vralphy tasks retry.',
  );
}

/** Where its output cannot tell, an engine that left work behind has crashed, and one that left none never started. */
async function judgedByItsTraces(result: AgentResult, request: AgentRequest): Promise<AgentResult> {
  const { failure } = result;
  if (!request.hasStarted || !(failure?.kind === 'no-start' || failure?.isOpaque)) return result;
  return { ...result, failure: { ...failure, kind: (await request.hasStarted(failure)) ? 'crash' : 'no-start' } };
}
