import { EXIT } from '../errors.ts';
import { durationText, gist } from '../formats/wording.ts';
import type { Entry, Journal, JournalEntry, RunHeader, TaskRef } from '../kernel/events.ts';
import type { Hook, HookPoint } from '../kernel/hook.ts';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import { type Outcome, type Step, type Workflow, wrapStep } from '../kernel/ports.ts';
import { costOf, type RunState } from '../kernel/state.ts';
import { exitCodeOf, type Stop, stop } from '../kernel/stop.ts';
import { type Exit, supervise } from '../system/supervise.ts';
import type { RunContext } from '../workspace/workspace.ts';
import type { Control } from './control.ts';

/** What a hook reads on stdin, besides the name of its point and the facts about the run. */
type HookInput = { task: TaskRef | null; worker?: number } & Record<string, unknown>;

type HookedRun = RunContext & Journal & { control: Control; state: RunState };

interface Failed {
  hook: Hook;
  message: string;
}

const OUTCOMES = { landed: 'landed', 'no-commit': 'kept', failed: 'rejected', unfinished: 'unfinished' } as const;

/** Runs the user's hooks around a run and its steps, and does what each asks for when it fails. */
export class Hooks {
  readonly #run: HookedRun;
  readonly #header: RunHeader;
  readonly #signal: AbortSignal;
  /** Hooks run one at a time, since those of all workers share the project's folder. */
  readonly #oneAtATime = oneAtATime();
  /** The tasks whose `beforeTask` hooks have passed, and which have not ended. */
  readonly #begun = new Set<string>();
  readonly #parked = new Map<string, Entry<'parked'>>();
  /** By worker. */
  readonly #attempts = new Map<number | undefined, { task: TaskRef | null; attempt: number }>();
  #onLimit: Promise<void> = Promise.resolve();

  constructor(run: HookedRun, header: RunHeader) {
    this.#run = run;
    this.#header = header;
    this.#signal = run.setup.signal;
  }

  observe(entry: JournalEntry): void {
    const { worker } = entry;
    if (entry.type === 'attempt-started') this.#attempts.set(worker, { task: entry.task, attempt: entry.attempt });
    if (entry.type === 'parked') this.#parked.set(entry.task.id, entry);
    if (entry.type === 'agent-finished' && entry.failure?.kind === 'usage-limit') {
      const { message, retryAt: resetsAt = null } = entry.failure;
      const task = this.#attempts.get(worker)?.task ?? null;
      const input = { task, worker, limit: 'usage', agent: entry.agent, message, resetsAt };
      // This cannot wait for the step to end, since a reviewer waits for the reset within its step.
      this.#onLimit = this.#onLimit.then(() => this.#runWithRetry('onLimit', input));
    }
  }

  /** `endingOf` tells how an error that `work` throws will end the run. */
  async aroundRun(work: () => Promise<Stop>, endingOf: (error: unknown) => Stop): Promise<Stop> {
    const { control } = this.#run;
    await this.#runWithRetry('beforeRun', { task: null });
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
    const input = { task: step.task ?? null, worker };
    return wrapStep(step, {
      // A failed hook may pause the run, and the plan may change meanwhile, so the step is then chosen again.
      begin: async () => ((await this.#mayBegin(input)) ? step.begin() : null),
      settle: async (outcome) => {
        await step.settle(outcome);
        await this.#onLimit;
        await this.#afterAttempt(input, outcome);
      },
    });
  }

  async #mayBegin(input: HookInput): Promise<boolean> {
    const { task } = input;
    let failed = task && !this.#begun.has(task.id) ? await this.#runAll('beforeTask', input) : null;
    if (task && !failed) this.#begun.add(task.id);
    if (!failed && !this.#signal.aborted) failed = await this.#runAll('beforeAttempt', input);
    if (failed) this.#pauseOrBlock(failed);
    return !failed && !this.#signal.aborted && !this.#run.control.blocked;
  }

  async #afterAttempt(input: HookInput, outcome: Outcome): Promise<void> {
    const { task, worker } = input;
    const commit = outcome.kind === 'landed' ? outcome.commit : null;
    await this.#runWithRetry('afterAttempt', {
      ...input,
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
      await this.#runWithRetry('onPark', { ...input, cause, reason, ref, holdsUp });
      if (cause === 'question') await this.#runWithRetry('onQuestion', { ...input, question: reason, holdsUp });
    }
    await this.#runWithRetry('afterTask', { ...input, outcome: parked ? 'parked' : 'landed', commit });
  }

  async #afterRun(ending: Stop): Promise<void> {
    const { reason, message } = ending;
    const exitCode = exitCodeOf(ending);
    await this.#onLimit;
    if (reason === 'budget' || reason === 'deadline')
      await this.#runWithRetry('onLimit', { task: null, limit: reason, message });
    const input = { task: null, reason, message, exitCode };
    if (exitCode === EXIT.failed || exitCode === EXIT.usage) await this.#runWithRetry('onError', input);
    await this.#runWithRetry('afterRun', input);
  }

  /** Runs a point's hooks. If one pauses the run, this waits for the user to resume, then retries from that hook. */
  async #runWithRetry(point: HookPoint, input: HookInput): Promise<void> {
    const { control } = this.#run;
    for (let failed = await this.#runAll(point, input); failed; ) {
      this.#pauseOrBlock(failed);
      await control.whilePaused(this.#signal, this.#header.limits.until);
      if (control.isPaused || control.isStopping || this.#signal.aborted) return this.#block(failed);
      failed = await this.#runAll(point, input, failed.hook);
    }
  }

  /** Stops at the first failure that is more than a warning. */
  async #runAll(point: HookPoint, input: HookInput, from?: Hook): Promise<Failed | null> {
    const { hooks } = this.#run.setup.settings;
    for (const hook of hooks.slice(from && hooks.indexOf(from))) {
      if (hook.point !== point) continue;
      const wasAborted = this.#signal.aborted;
      // A hook that starts after an interrupt, such as afterRun, is left to finish.
      const signal = wasAborted ? new AbortController().signal : this.#signal;
      const problem = await this.#oneAtATime(() => this.#execute(hook, input, signal));
      // A hook that was cut short has not failed.
      if (this.#signal.aborted !== wasAborted) return null;
      if (problem !== null && hook.onFailure !== 'warn')
        return { hook, message: `The ${point} hook "${hook.name}" failed: ${problem.replace(/\.?$/, '.')}` };
    }
    return null;
  }

  /** Resolves to what went wrong, or `null`. */
  async #execute(hook: Hook, given: HookInput, signal: AbortSignal): Promise<string | null> {
    const run = this.#run;
    const { root, env, redact } = run.setup;
    const { workflow, branch } = this.#header;
    const { point, name, timeoutMs } = hook;
    const { task, worker } = given;
    const logFile = run.newFile('hook.log');
    const own = { ...run.variables(workflow, task?.id), VRALPHY_HOOK_POINT: point, VRALPHY_WORKER: worker?.toString() };
    const facts = { id: run.id, workflow, root, branch, tasks: run.state.tasks, costUsd: costOf(run.state.spent) };
    const input = redact(`${JSON.stringify({ hook: point, run: facts, ...given })}\n`);
    run.record({ type: 'hook-started', point, name, task, log: logFile, worker });
    const exit = await supervise(
      { file: '/bin/sh', args: ['-c', `exec >&2; ${hook.run}`], cwd: root, env: { ...env, ...own } },
      { input, logFile, redact, signal, timeoutMs, idleMs: 0 },
    );
    const failure = failureOf(exit, hook);
    run.record({ type: 'hook-finished', point, name, failure, durationMs: exit.durationMs, worker });
    return failure;
  }

  #pauseOrBlock(failed: Failed): void {
    const { control } = this.#run;
    if (failed.hook.onFailure === 'suspend' && !control.isStopping && !this.#signal.aborted)
      control.pause(failed.message);
    else this.#block(failed);
  }

  #block({ message }: Failed): void {
    const fix = 'vralphy logs has its output. Fix that, then run the same command again.';
    this.#run.control.block(stop('needs-person', message, fix));
  }
}

function failureOf({ endedBy, exitCode, stderrTail }: Exit, { timeoutMs }: Hook): string | null {
  if (endedBy === 'timeout') return `timed out after ${durationText(timeoutMs)}`;
  if (endedBy === 'abort') return 'interrupted';
  if (exitCode === 0) return null;
  const lastLine = gist(stderrTail.trimEnd().split('\n').at(-1) ?? '', 200);
  const status = exitCode === null ? 'ended by a signal' : `exit code ${exitCode}`;
  return lastLine ? `${lastLine} (${status})` : status;
}
