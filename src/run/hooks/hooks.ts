import { EXIT } from '../../errors.ts';
import type { Entry, JournalEntry, TaskRef } from '../../kernel/events.ts';
import type { Hook, HookPoint } from '../../kernel/hook.ts';
import { type Outcome, type Step, type Workflow, wrapStep } from '../../kernel/ports.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import type { Control } from '../control/control.ts';

/** What a hook is told, beyond the facts of the run. */
export type Occasion = { task: TaskRef | null; worker?: number } & Record<string, unknown>;

export interface HookPorts {
  control: Control;
  deadline: number | null;
  /** Resolves to what went wrong, or `null`. A hook that starts after the signal has aborted is left to finish. */
  run(hook: Hook, occasion: Occasion, signal: AbortSignal): Promise<string | null>;
}

interface Failed {
  hook: Hook;
  message: string;
}

const OUTCOMES = { landed: 'landed', kept: 'kept', failed: 'rejected', unfinished: 'unfinished' } as const;

/** Runs the user's hooks around a run and its steps, and does what each asks for when it fails. */
export class Hooks {
  readonly #hooks: readonly Hook[];
  readonly #ports: HookPorts;
  readonly #signal: AbortSignal;
  /** The tasks whose `beforeTask` hooks have passed, and which have not ended. */
  readonly #begun = new Set<string>();
  readonly #parked = new Map<string, Entry<'parked'>>();
  /** By worker. */
  readonly #attempts = new Map<number | undefined, { task: TaskRef | null; attempt: number }>();
  #onLimit: Promise<void> = Promise.resolve();

  constructor(hooks: readonly Hook[], ports: HookPorts, signal: AbortSignal) {
    this.#hooks = hooks;
    this.#ports = ports;
    this.#signal = signal;
  }

  observe(entry: JournalEntry): void {
    const { worker } = entry;
    if (entry.type === 'attempt-started') this.#attempts.set(worker, { task: entry.task, attempt: entry.attempt });
    if (entry.type === 'parked') this.#parked.set(entry.task.id, entry);
    if (entry.type === 'agent-finished' && entry.failure?.kind === 'usage-limit') {
      const { message, retryAt: resetsAt = null } = entry.failure;
      const task = this.#attempts.get(worker)?.task ?? null;
      const occasion = { task, worker, limit: 'usage', agent: entry.agent, message, resetsAt };
      // At once, since a reviewer waits for the reset within its step.
      this.#onLimit = this.#onLimit.then(() => this.#insist('onLimit', occasion));
    }
  }

  /** `endingOf` tells how an error that `work` throws will end the run. */
  async aroundRun(work: () => Promise<Stop>, endingOf: (error: unknown) => Stop): Promise<Stop> {
    const { control } = this.#ports;
    await this.#insist('beforeRun', { task: null });
    const ending =
      control.blocked ??
      (await work().catch(async (error) => {
        await this.#afterRun(endingOf(error));
        throw error;
      }));
    await this.#afterRun(control.explain(ending));
    return ending;
  }

  around(workflow: Workflow, worker: number | undefined): Workflow {
    return {
      next: async (signal) => {
        const step = await workflow.next(signal);
        return step.kind === 'stop' ? step : this.#hooked(step, worker);
      },
    };
  }

  #hooked(step: Step, worker: number | undefined): Step {
    const occasion = { task: step.task ?? null, worker };
    return wrapStep(step, {
      // A failed hook may pause the run, and the plan may change meanwhile, so the step is then chosen again.
      begin: async () => ((await this.#mayBegin(occasion)) ? step.begin() : null),
      settle: async (outcome) => {
        await step.settle(outcome);
        await this.#onLimit;
        await this.#afterAttempt(occasion, outcome);
      },
    });
  }

  async #mayBegin(occasion: Occasion): Promise<boolean> {
    const { task } = occasion;
    let failed = task && !this.#begun.has(task.id) ? await this.#runAll('beforeTask', occasion) : null;
    if (task && !failed) this.#begun.add(task.id);
    if (!failed && !this.#signal.aborted) failed = await this.#runAll('beforeAttempt', occasion);
    if (failed) this.#hold(failed);
    return !failed && !this.#signal.aborted && !this.#ports.control.blocked;
  }

  async #afterAttempt(occasion: Occasion, outcome: Outcome): Promise<void> {
    const { task, worker } = occasion;
    const commit = outcome.kind === 'landed' ? outcome.commit : null;
    await this.#insist('afterAttempt', {
      ...occasion,
      attempt: this.#attempts.get(worker)?.attempt,
      outcome: 'text' in outcome ? 'gave-up' : OUTCOMES[outcome.kind],
      reason: 'text' in outcome ? outcome.text : outcome.kind === 'failed' ? outcome.summary : null,
      commit,
    });
    const parked = task && this.#parked.get(task.id);
    if (!task || !(parked || commit)) return;
    this.#parked.delete(task.id);
    this.#begun.delete(task.id);
    if (parked) {
      const { cause, reason, ref, holdsUp } = parked;
      await this.#insist('onPark', { ...occasion, cause, reason, ref, holdsUp });
      if (cause === 'question') await this.#insist('onQuestion', { ...occasion, question: reason, holdsUp });
    }
    await this.#insist('afterTask', { ...occasion, outcome: parked ? 'parked' : 'landed', commit });
  }

  async #afterRun(ending: Stop): Promise<void> {
    const { reason, message } = ending;
    const exitCode = exitCodeOf(ending);
    await this.#onLimit;
    if (reason === 'budget' || reason === 'deadline')
      await this.#insist('onLimit', { task: null, limit: reason, message });
    const occasion = { task: null, reason, message, exitCode };
    if (exitCode === EXIT.failed || exitCode === EXIT.usage) await this.#insist('onError', occasion);
    await this.#insist('afterRun', occasion);
  }

  /** Waits out a suspension in place, and goes on from the hook that failed. */
  async #insist(point: HookPoint, occasion: Occasion): Promise<void> {
    const { control, deadline } = this.#ports;
    for (let failed = await this.#runAll(point, occasion); failed; ) {
      this.#hold(failed);
      await control.whilePaused(this.#signal, deadline);
      if (control.isPaused || control.isStopping || this.#signal.aborted) return this.#block(failed);
      failed = await this.#runAll(point, occasion, failed.hook);
    }
  }

  /** Stops at the first failure that is more than a warning. */
  async #runAll(point: HookPoint, occasion: Occasion, from?: Hook): Promise<Failed | null> {
    for (const hook of this.#hooks.slice(from && this.#hooks.indexOf(from))) {
      if (hook.point !== point) continue;
      const wasAborted = this.#signal.aborted;
      const problem = await this.#ports.run(hook, occasion, this.#signal);
      // A hook that was cut short has not failed.
      if (this.#signal.aborted !== wasAborted) return null;
      if (problem !== null && hook.onFailure !== 'warn')
        return { hook, message: `The ${point} hook "${hook.name}" failed: ${problem.replace(/\.?$/, '.')}` };
    }
    return null;
  }

  #hold(failed: Failed): void {
    const { control } = this.#ports;
    if (failed.hook.onFailure === 'suspend' && !control.isStopping && !this.#signal.aborted)
      control.pause(failed.message);
    else this.#block(failed);
  }

  #block({ message }: Failed): void {
    const fix = 'vralphy logs has its output. Mend that, then run the same command again.';
    this.#ports.control.block(stop('needs-person', message, fix));
  }
}
