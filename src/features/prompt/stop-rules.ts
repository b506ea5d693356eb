import { counted } from '../../formats/wording.ts';
import { type Stop, stop } from '../../kernel/stop.ts';

/** When a loop ends, and what it does about a failure. `null` is no limit. */
export interface LoopRules {
  iterations: number | null;
  /** How many iterations must succeed: the agent finishes and the checks pass. */
  runs: number | null;
  /** How many calls one iteration may take when the agent keeps failing. */
  tries: number | null;
  /** When those calls are used up, the next iteration starts and the run does not end. */
  continuesOnError: boolean;
  /** When the user has set it, it also applies to the failures that the engine pool has its own waits for. */
  backoff: { baseMs: number; capMs: number; isUserSet: boolean };
  /** `null` leaves the pace to vralphy. */
  delayMs: number | null;
  untilGreen: boolean;
}

export type AttemptResult =
  /** `done` is the reason why the work is complete, if it is. */
  | { kind: 'passed'; done: string | null }
  /** The agent finished, but a check failed or the commit was refused. */
  | { kind: 'red'; reason: string }
  | { kind: 'failed'; reason: string; hasStarted: boolean };

export interface Wait {
  ms: number;
  why: string;
}

const MOST_FAILURES_IN_A_ROW = 10;
const MOST_RED_RUNS = 3;
/** No model does any work in under two seconds, so an endless loop of such iterations is slowed down. */
const INSTANT = { underMs: 2000, allowed: 3, baseMs: 1000, capMs: 60_000 };
const SEE_LOGS = 'vralphy logs has its output.';

/** Counts iterations and failures, and decides after each attempt whether to retry, wait or end. */
export class LoopProgress {
  readonly #rules: LoopRules;
  iteration = 1;
  /** Counts the calls for this iteration. */
  attempt = 1;
  ending: Stop | null = null;
  #successes = 0;
  #inARow = { failed: 0, red: 0, instant: 0, overloaded: 0 };

  constructor(rules: LoopRules) {
    this.#rules = rules;
  }

  /** Returns how long to wait before the next call. */
  record(result: AttemptResult, tookMs: number): Wait | null {
    const { failed, red, instant } = this.#inARow;
    this.#inARow = {
      failed: result.kind === 'failed' ? failed + 1 : 0,
      red: result.kind === 'red' ? red + 1 : 0,
      instant: tookMs < INSTANT.underMs ? instant + 1 : 0,
      overloaded: 0,
    };
    if (result.kind === 'passed') this.#successes++;
    const isRetried = result.kind === 'failed' && this.attempt < (this.#rules.tries ?? Infinity);
    if (isRetried) this.attempt++;
    else {
      this.ending = this.#endingBy(result) ?? this.#endingByCount(result);
      this.iteration++;
      this.attempt = 1;
    }
    return this.ending ? null : this.#waitAfter(result);
  }

  /** The service was too busy for the call, which does not count as an attempt. */
  recordOverload(): Wait | null {
    const { backoff } = this.#rules;
    return backoff.isUserSet ? { ms: doubled(backoff, ++this.#inARow.overloaded), why: 'the service is busy' } : null;
  }

  #endingBy(result: AttemptResult): Stop | null {
    const { runs, iterations, tries, continuesOnError, untilGreen } = this.#rules;
    const { failed, red } = this.#inARow;
    const after = `after ${counted(this.iteration, 'iteration')}`;
    if (result.kind === 'passed') {
      const done = result.done ?? (untilGreen ? 'The checks pass' : null);
      if (done) return stop('finished', `${done}, ${after}.`);
      return this.#successes === runs ? stop('count', `Made ${counted(runs, 'successful iteration')}.`) : null;
    }
    if (result.kind === 'red') {
      const isStuck = runs !== null && iterations === null && red >= (tries ?? MOST_RED_RUNS);
      return isStuck ? stillRed(result.reason, after) : null;
    }
    if (continuesOnError && (iterations !== null || failed < MOST_FAILURES_IN_A_ROW)) return null;
    const times = failed > 1 ? `${failed} times in a row` : `in iteration ${this.iteration}`;
    return stop('engine-failed', `The agent failed ${times}: ${result.reason}`, SEE_LOGS);
  }

  #endingByCount(result: AttemptResult): Stop | null {
    const { iterations, runs } = this.#rules;
    if (this.iteration !== iterations) return null;
    const count = counted(iterations, 'iteration');
    if (result.kind === 'red') return stillRed(result.reason, `after ${count}`);
    if (result.kind === 'failed')
      return stop('engine-failed', `The agent failed in the last iteration: ${result.reason}`, SEE_LOGS);
    if (runs === null) return stop('count', `Made ${count}.`);
    return stop(
      'needs-person',
      `After ${count}, only ${this.#successes} of the ${runs} that you asked for succeeded.`,
      'Raise -n.',
    );
  }

  #waitAfter(result: AttemptResult): Wait | null {
    const { backoff, delayMs, iterations, runs } = this.#rules;
    const { failed, instant } = this.#inARow;
    const delay = delayMs ? { ms: delayMs, why: 'the delay between iterations' } : null;
    if (result.kind === 'failed' && (result.hasStarted || backoff.isUserSet)) {
      const ms = doubled(backoff, failed);
      return ms > (delayMs ?? 0) ? { ms, why: `the agent failed${failed > 1 ? ` ${failed} times` : ''}` } : delay;
    }
    if ((delayMs ?? iterations ?? runs) !== null || instant <= INSTANT.allowed) return delay;
    const why = `${instant} iterations ended at once, so the agent may be doing nothing (--delay 0 turns this off)`;
    return { ms: doubled(INSTANT, instant - INSTANT.allowed), why };
  }
}

function doubled({ baseMs, capMs }: { baseMs: number; capMs: number }, times: number): number {
  return Math.min(capMs, baseMs * 2 ** Math.min(times - 1, 32));
}

function stillRed(reason: string, after: string): Stop {
  return stop('needs-person', `Still failing ${after}: ${reason}`, 'The work is in the tree. Run it again to go on.');
}
