import type { AgentRequest, AgentResult, EngineFailure } from './agent.ts';
import { type Journal, note, warn } from './events.ts';
import { type Meter, PAST_DEADLINE } from './meter.ts';
import type { Agent, Clock } from './ports.ts';
import { INTERRUPTED, type Stop, stop } from './stop.ts';
import { percent } from './usage-cap.ts';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const PAST_RESET_MS = 5 * SECOND;

/** Waits double from `firstMs` up to `longestMs`. After `tries` failures in a row the run ends. */
const BACKOFF = {
  'usage-limit': { firstMs: 5 * MINUTE, longestMs: 60 * MINUTE, tries: Number.POSITIVE_INFINITY },
  overload: { firstMs: 2 * SECOND, longestMs: 10 * MINUTE, tries: 20 },
  'no-start': { firstMs: SECOND / 2, longestMs: SECOND, tries: 3 },
} as const;

/** A task has three attempts, so one hard task alone cannot make the engine look broken. */
const MOST_FAILURES_FROM_THE_START = 4;

type TemporaryFailure = keyof typeof BACKOFF;

type Reply =
  | { kind: 'answer'; result: AgentResult }
  /** The same call is to be made again, once `waitForAgent` returns. */
  | { kind: 'repeat'; usesAttempt: boolean }
  | Stop;

/** Why an agent cannot be called, after how many such failures in a row, and until when. */
interface Unavailable {
  cause: TemporaryFailure;
  failures: number;
  until: number;
  why: string;
}

interface Slot {
  agent: Agent;
  unavailable: Unavailable | null;
  /** How many calls it has made on tasks, if all of them failed with output in an unknown form. Otherwise `null`. */
  failuresFromTheStart: number | null;
  hasFailedAsLastResort?: boolean;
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
    const slotFor = (agent: Agent): Slot => ({ agent, unavailable: null, failuresFromTheStart: 0 });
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
    const unavailable = this.#unavailable(this.#nextSlot());
    if (!unavailable || unavailable.until <= this.#clock.now()) return 'ready';
    const deadline = this.meter.deadline;
    if (deadline !== null && unavailable.until >= deadline) {
      return { ...PAST_DEADLINE, message: `No engine is free before the deadline: ${unavailable.why}.` };
    }
    if (unavailable.until !== this.#announcedWait)
      this.#journal.record({ type: 'waiting', until: unavailable.until, why: unavailable.why });
    this.#announcedWait = unavailable.until;
    await this.#clock.sleepUntil(unavailable.until, signal);
    return 'waited';
  }

  async call(request: AgentRequest, signal: AbortSignal): Promise<Reply> {
    if (signal.aborted) return INTERRUPTED;
    const usual = this.#nextSlot();
    const slot = (request.isLastResort && this.#otherEngine(usual)) || usual;
    if (slot !== usual) note(this.#journal, `The last attempt at ${request.taskId} goes to ${slot.agent.label}.`);
    else if (slot !== this.#lastUsed) {
      const text = slot === this.#slots[0] ? `Back on ${slot.agent.label}.` : `Moving on to ${slot.agent.label}.`;
      note(this.#journal, `${this.#limitNote()}${text}`);
      this.#lastUsed = slot;
    }
    const unavailableBefore = slot.unavailable;
    const result = await this.meter.charge(async (share) =>
      classifiedByChanges(await slot.agent.run(request, share, signal), request),
    );
    if (signal.aborted) return INTERRUPTED;
    this.#recordWindows(slot, result);
    // If another worker has met a failure since this call began, this result must neither clear it nor count it twice.
    const reply = this.#replyTo(result, slot, slot.unavailable === unavailableBefore);
    // The run does not depend on this engine, so it goes on if the engine cannot be used.
    if (slot !== usual && (reply.kind === 'repeat' || (reply.kind === 'stop' && reply.reason === 'engine-failed'))) {
      slot.hasFailedAsLastResort = true;
      warn(this.#journal, `${slot.agent.label} could not take it: ${result.failure?.message}`);
      return { kind: 'repeat', usesAttempt: false };
    }
    return (reply.kind === 'answer' && request.taskId ? stopIfAlwaysFailing(slot, result) : null) ?? reply;
  }

  /** Makes a call, and repeats it after a temporary failure. This suits only a call that changes no file. */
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
    const freeAt = (slot: Slot) => {
      const unavailable = this.#unavailable(slot);
      return unavailable?.cause === 'usage-limit' ? Math.max(unavailable.until, now) : now;
    };
    return this.#slots.reduce((best, slot) => (freeAt(slot) < freeAt(best) ? slot : best));
  }

  /** A fallback on the same engine is usually a cheaper model, so it does not count. */
  #otherEngine(usual: Slot): Slot | undefined {
    const isFree = (slot: Slot) => (this.#unavailable(slot)?.until ?? 0) <= this.#clock.now();
    return this.#slots.find(
      (slot) => engineOf(slot) !== engineOf(usual) && !slot.hasFailedAsLastResort && isFree(slot),
    );
  }

  /** The user's cap on a subscription counts as a usage limit of every agent of that engine. */
  #unavailable(slot: Slot): Unavailable | null {
    const cap = this.meter.usageCap;
    const window = cap?.reachedBy(engineOf(slot));
    const until = (window?.resetsAt ?? 0) + PAST_RESET_MS;
    if (!cap || !window || until <= (slot.unavailable?.until ?? 0)) return slot.unavailable;
    const why = `${engineOf(slot)} has used ${percent(window.used)} of its ${window.name} window, and you allow ${percent(cap.share)}`;
    return { cause: 'usage-limit', failures: 0, until, why };
  }

  #recordWindows(slot: Slot, { windows, failure }: AgentResult): void {
    const cap = this.meter.usageCap;
    const engine = engineOf(slot);
    if (windows) cap?.record(engine, windows, this.#clock.now());
    else if (!failure && cap?.isNewlySilent(engine)) {
      const risk = `so the run may pass ${percent(cap.share)}. An old version says so only near the limit.`;
      warn(this.#journal, `${engine} did not say how much of its subscription is used, ${risk}`);
    }
  }

  #limitNote(): string {
    const unavailable = this.#unavailable(this.#lastUsed);
    return unavailable && unavailable.until > this.#clock.now() ? `${unavailable.why}. ` : '';
  }

  #replyTo(result: AgentResult, slot: Slot, isCurrent: boolean): Reply {
    const { failure } = result;
    const { label } = slot.agent;
    switch (failure?.kind) {
      case 'login':
      case 'credit':
      case 'account':
      case 'settings':
      case 'unknown-model':
        return stop('engine-failed', `${label}: ${failure.message}`, failure.fix);
      case 'usage-limit':
      case 'overload':
      case 'no-start':
        return this.#backOff(slot, failure.kind, failure, isCurrent);
      case 'budget':
        return this.meter.budgetStop();
      case 'aborted':
        return this.meter.limitReached() ?? INTERRUPTED;
      case 'context':
      case 'refusal':
      case 'crash':
      case 'hang':
        if (isCurrent) slot.unavailable = null;
        return { kind: 'answer', result };
      case undefined:
        if (isCurrent) slot.unavailable = null;
        if (!this.meter.cannotEnforceWith(result.usage)) return { kind: 'answer', result };
        return stop(
          'budget',
          `${label} did not report what it used, so the budget cannot be enforced.`,
          'Update the engine, or run without --budget and --max-tokens.',
        );
    }
  }

  #backOff(slot: Slot, cause: TemporaryFailure, failure: EngineFailure, isCurrent: boolean): Reply {
    const { label } = slot.agent;
    const { firstMs, longestMs, tries } = BACKOFF[cause];
    const failures = slot.unavailable?.cause === cause ? slot.unavailable.failures + Number(isCurrent) : 1;
    const usesAttempt = cause === 'no-start';
    if (failures >= tries || (usesAttempt && this.meter.outOfAttempts)) {
      const what = usesAttempt ? 'could not start' : `stayed out of reach for ${failures} calls`;
      return stop('engine-failed', `${label} ${what}: ${failure.message}`, failure.fix ?? 'Run: vralphy doctor');
    }
    const now = this.#clock.now();
    const backoff = Math.min(longestMs, firstMs * 2 ** (failures - 1)) * (0.75 + this.#clock.random() / 2);
    // A reset time in the past is used only once. Using it again would repeat the call every few seconds.
    const stated = failure.retryAt !== undefined && (failure.retryAt > now || failures === 1) ? failure.retryAt : null;
    const margin = cause === 'usage-limit' ? PAST_RESET_MS : backoff;
    const until = Math.ceil(stated === null ? now + backoff : Math.max(stated, now) + margin);
    const why = cause === 'usage-limit' ? `${label} is at its usage limit` : `${label}: ${failure.message}`;
    if (isCurrent || until > (slot.unavailable?.until ?? 0)) slot.unavailable = { cause, failures, until, why };
    return { kind: 'repeat', usesAttempt };
  }
}

function engineOf({ agent }: Slot): string {
  return agent.label.replace(/\/.*/, '');
}

/** Ends the run if an engine has failed in every call so far, since going on would only park every task. */
function stopIfAlwaysFailing(slot: Slot, { failure }: AgentResult): Stop | null {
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

/** When the output does not say, an engine that changed files has crashed, and one that changed none never started. */
async function classifiedByChanges(result: AgentResult, request: AgentRequest): Promise<AgentResult> {
  const { failure } = result;
  if (!request.hasStarted || !(failure?.kind === 'no-start' || failure?.isOpaque)) return result;
  return { ...result, failure: { ...failure, kind: (await request.hasStarted(failure)) ? 'crash' : 'no-start' } };
}
