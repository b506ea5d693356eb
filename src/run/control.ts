import { EXIT } from '../errors.ts';
import { fenced, paragraphs } from '../formats/wording.ts';
import type { AgentResult } from '../kernel/agent.ts';
import type { Journal } from '../kernel/events.ts';
import type { Meter } from '../kernel/meter.ts';
import { type Step, type Workflow, wrapStep } from '../kernel/ports.ts';
import { exitCodeOf, RUN_AGAIN, type Stop, stop } from '../kernel/stop.ts';
import { systemClock } from '../system/clock.ts';

const STOPPED = stop('stopped', 'Stopped, as you asked.', RUN_AGAIN);

interface Steer {
  text: string;
  keep: boolean;
  isDelivered?: boolean;
}

/** What the user has asked of a run since it began. Each request is safe to repeat, and returns what to tell them. */
export class Control {
  readonly #journal: Journal;
  readonly #halt = new AbortController();
  /** Present while paused, and aborted to resume. */
  #pause: AbortController | null = null;
  #stopping: 'after-task' | 'now' | null = null;
  #blocked: Stop | null = null;
  #activeSteps = 0;
  #steers: Steer[] = [];

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Aborts when the run is to end without finishing its current steps. */
  get signal(): AbortSignal {
    return this.#halt.signal;
  }

  get isPaused(): boolean {
    return this.#pause !== null;
  }

  get isStopping(): boolean {
    return this.#stopping !== null;
  }

  get blocked(): Stop | null {
    return this.#blocked;
  }

  /** Guidance that no agent has been given yet. */
  get undelivered(): string[] {
    return this.#steers.filter(({ isDelivered }) => !isDelivered).map(({ text }) => text);
  }

  pause(why: string | null = null): string {
    if (this.#stopping) return 'The run is already stopping.';
    if (!this.#pause) this.#journal.record({ type: 'paused', why });
    this.#pause ??= new AbortController();
    return `Paused${this.#activeSteps > 0 ? ': the current work finishes, and nothing new starts' : ''}. To go on: vralphy resume`;
  }

  resume(): string {
    if (!this.#pause) return 'The run is not paused.';
    this.#journal.record({ type: 'resumed' });
    this.#pause.abort();
    this.#pause = null;
    return 'Resumed.';
  }

  stop({ now = false } = {}): string {
    const isAtOnce = now || this.#activeSteps === 0;
    if (this.#stopping === null || (now && this.#stopping !== 'now')) {
      this.#stopping = now ? 'now' : 'after-task';
      this.#journal.record({ type: 'stopping', now: isAtOnce });
    }
    if (this.#pause) this.resume();
    if (isAtOnce) this.#halt.abort();
    return isAtOnce
      ? 'Stopping now. Unfinished work is kept.'
      : 'Stopping after the current task. To stop at once: vralphy stop --now';
  }

  /** Ends the run this way once the current attempts are over. Unlike a stop, it allows no retry. */
  block(ending: Stop): void {
    this.#blocked ??= ending;
    this.#stopping ??= 'after-task';
    if (this.#pause) this.resume();
  }

  steer(text: string, keep: boolean): string {
    const same = this.#steers.find((steer) => steer.text === text);
    if (!same || (keep && !same.keep)) {
      this.#steers = [...this.#steers.filter((steer) => steer !== same), { text, keep }];
      this.#journal.record({ type: 'steered', text, keep });
    }
    if (this.#stopping) return 'The run is stopping, so only another attempt at its current task would get that.';
    return keep || same?.keep
      ? 'Every brief of this run will have that from now on.'
      : 'The next brief will have that.';
  }

  /** Resolves once the run is resumed or ended, or at `until`. */
  async whilePaused(signal: AbortSignal, until: number | null = null): Promise<void> {
    if (this.#pause) await systemClock.sleepUntil(until ?? Infinity, AbortSignal.any([signal, this.#pause.signal]));
  }

  /** For work that is no step of a loop, such as an exam. It waits out a pause, and returns the ending after a stop. */
  async beforeWork(signal: AbortSignal, meter: Meter): Promise<Stop | null> {
    await this.whilePaused(signal, meter.deadline);
    return this.#stopping ? this.#stopped() : null;
  }

  /** A stop lets this engine call finish, as it would a step. If the call fails, nothing is tried again. */
  async duringCall(call: () => Promise<AgentResult>): Promise<AgentResult> {
    this.#activeSteps++;
    const result = await call().finally(() => this.#activeSteps--);
    if (result.failure && this.#stopping) this.#stopped();
    return result;
  }

  /**
   * Corrects a loop's ending for what the user or a hook asked. A stop that cut no work short is not an interruption,
   * and a hook that blocked the run overrides a successful ending.
   */
  explain(ending: Stop): Stop {
    const wasAskedFor = ending.reason === 'interrupted' && this.#stopping === 'after-task' && this.signal.aborted;
    if (wasAskedFor) return this.#blocked ?? STOPPED;
    return exitCodeOf(ending) === EXIT.ok ? (this.#blocked ?? ending) : ending;
  }

  /** Wraps a workflow so that it obeys pauses and stops, and so that its briefs carry the user's guidance. */
  around(workflow: Workflow, meter: Meter): Workflow {
    /** The task whose last attempt failed, which a stop lets finish. */
    let toRetry: string | undefined;
    return {
      next: async (signal) => {
        for (;;) {
          if (this.#blocked) toRetry = undefined;
          if (this.#stopping && toRetry === undefined) return this.#stopped();
          const step = await workflow.next(signal);
          if (step.kind === 'stop') return step;
          if (this.#stopping && (toRetry === undefined || step.task?.id !== toRetry)) return this.#stopped();
          if (!this.#pause || meter.outOfAttempts || meter.limitReached() || signal.aborted) {
            return this.#withGuidance(step, (hasFailed) => {
              toRetry = hasFailed ? step.task?.id : undefined;
            });
          }
          // The plan may change meanwhile, so the step is chosen again.
          await this.whilePaused(signal, meter.deadline);
        }
      },
    };
  }

  #stopped(): Stop {
    // Other workers may be waiting out a limit.
    if (this.#activeSteps === 0) this.#halt.abort();
    return this.#blocked ?? STOPPED;
  }

  #withGuidance(step: Step, onSettled: (hasFailed: boolean) => void): Step {
    let given: Steer[] = [];
    return wrapStep(step, {
      begin: async () => {
        this.#activeSteps++;
        const request = await step.begin();
        if (request === null || 'kind' in request) {
          this.#activeSteps--;
          return request;
        }
        given = this.#steers;
        this.#steers = given.filter(({ keep }) => keep).map((steer) => ({ ...steer, isDelivered: true }));
        if (given.length === 0) return request;
        const heading =
          '# From the owner\n\nThey are following the run, and have just sent this. Follow it where it applies.';
        return { ...request, prompt: paragraphs(request.prompt, heading, ...given.map(({ text }) => fenced(text))) };
      },
      settle: async (outcome) => {
        // A call that the service refused has not delivered its brief.
        if (outcome.kind === 'unfinished')
          this.#steers = [...new Map([...given, ...this.#steers].map((steer) => [steer.text, steer])).values()];
        await step.settle(outcome).finally(() => this.#activeSteps--);
        onSettled(outcome.kind === 'failed');
      },
    });
  }
}
