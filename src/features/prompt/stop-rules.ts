import { counted } from '../../formats/wording.ts';
import { type Stop, stop } from '../../kernel/stop.ts';

/** When a loop ends, and what it does about a failure. `null` is no limit. */
export interface Rules {
  iterations: number | null;
  /** Iterations in which the agent finished and the checks passed. */
  runs: number | null;
  /** Calls for one iteration, while the agent fails. */
  tries: number | null;
  /** Once those are used up, the next iteration starts. */
  goesOn: boolean;
  /** `isChosen`: the user set it, so it also applies where the pool has a wait of its own. */
  backoff: { baseMs: number; capMs: number; isChosen: boolean };
  /** `null` leaves the pace to vralphy. */
  delayMs: number | null;
  untilGreen: boolean;
}

export type Verdict =
  /** `done` says why no more is needed. */
  | { kind: 'passed'; done: string | null }
  /** The agent finished, and a check or a commit objected. */
  | { kind: 'red'; reason: string }
  | { kind: 'failed'; reason: string; hasStarted: boolean };

export interface Wait {
  ms: number;
  why: string;
}

const MOST_FAILURES_IN_A_ROW = 10;
const MOST_RED_RUNS = 3;
/** No model does any work in less. */
const HASTY = { underMs: 2000, allowed: 3, baseMs: 1000, capMs: 60_000 };
const SEE_LOGS = 'vralphy logs has its output.';

/** Where a loop stands, and what follows from each iteration. */
export class Course {
  readonly #rules: Rules;
  iteration = 1;
  /** Counts the calls for this iteration. */
  attempt = 1;
  ending: Stop | null = null;
  #successes = 0;
  #inARow = { failed: 0, red: 0, hasty: 0, refused: 0 };

  constructor(rules: Rules) {
    this.#rules = rules;
  }

  /** Returns how long to wait before the next call. */
  take(verdict: Verdict, tookMs: number): Wait | null {
    const { failed, red, hasty } = this.#inARow;
    this.#inARow = {
      failed: verdict.kind === 'failed' ? failed + 1 : 0,
      red: verdict.kind === 'red' ? red + 1 : 0,
      hasty: tookMs < HASTY.underMs ? hasty + 1 : 0,
      refused: 0,
    };
    if (verdict.kind === 'passed') this.#successes++;
    const isRetried = verdict.kind === 'failed' && this.attempt < (this.#rules.tries ?? Infinity);
    if (isRetried) this.attempt++;
    else {
      this.ending = this.#endingBy(verdict) ?? this.#endingByCount(verdict);
      this.iteration++;
      this.attempt = 1;
    }
    return this.ending ? null : this.#waitAfter(verdict);
  }

  /** The service turned the call away, which costs no attempt. */
  takeRefusal(): Wait | null {
    const { backoff } = this.#rules;
    return backoff.isChosen ? { ms: doubled(backoff, ++this.#inARow.refused), why: 'the service is busy' } : null;
  }

  #endingBy(verdict: Verdict): Stop | null {
    const { runs, iterations, tries, goesOn, untilGreen } = this.#rules;
    const { failed, red } = this.#inARow;
    const after = `after ${counted(this.iteration, 'iteration')}`;
    if (verdict.kind === 'passed') {
      const done = verdict.done ?? (untilGreen ? 'The checks pass' : null);
      if (done) return stop('finished', `${done}, ${after}.`);
      return this.#successes === runs ? stop('count', `Made ${counted(runs, 'successful iteration')}.`) : null;
    }
    if (verdict.kind === 'red') {
      const isStuck = runs !== null && iterations === null && red >= (tries ?? MOST_RED_RUNS);
      return isStuck ? stillRed(verdict.reason, after) : null;
    }
    if (goesOn && (iterations !== null || failed < MOST_FAILURES_IN_A_ROW)) return null;
    const times = failed > 1 ? `${failed} times in a row` : `in iteration ${this.iteration}`;
    return stop('engine-failed', `The agent failed ${times}: ${verdict.reason}`, SEE_LOGS);
  }

  #endingByCount(verdict: Verdict): Stop | null {
    const { iterations, runs } = this.#rules;
    if (this.iteration !== iterations) return null;
    const count = counted(iterations, 'iteration');
    if (verdict.kind === 'red') return stillRed(verdict.reason, `after ${count}`);
    if (verdict.kind === 'failed')
      return stop('engine-failed', `The agent failed in the last iteration: ${verdict.reason}`, SEE_LOGS);
    if (runs === null) return stop('count', `Made ${count}.`);
    return stop(
      'needs-person',
      `After ${count}, only ${this.#successes} of the ${runs} that you asked for succeeded.`,
      'Raise -n.',
    );
  }

  #waitAfter(verdict: Verdict): Wait | null {
    const { backoff, delayMs, iterations, runs } = this.#rules;
    const { failed, hasty } = this.#inARow;
    const delay = delayMs ? { ms: delayMs, why: 'the delay between iterations' } : null;
    if (verdict.kind === 'failed' && (verdict.hasStarted || backoff.isChosen)) {
      const ms = doubled(backoff, failed);
      return ms > (delayMs ?? 0) ? { ms, why: `the agent failed${failed > 1 ? ` ${failed} times` : ''}` } : delay;
    }
    if ((delayMs ?? iterations ?? runs) !== null || hasty <= HASTY.allowed) return delay;
    const why = `${hasty} iterations ended at once, so the agent may be doing nothing (--delay 0 turns this off)`;
    return { ms: doubled(HASTY, hasty - HASTY.allowed), why };
  }
}

function doubled({ baseMs, capMs }: { baseMs: number; capMs: number }, times: number): number {
  return Math.min(capMs, baseMs * 2 ** Math.min(times - 1, 32));
}

function stillRed(reason: string, after: string): Stop {
  return stop('needs-person', `Still failing ${after}: ${reason}`, 'The work is in the tree. Run it again to go on.');
}
