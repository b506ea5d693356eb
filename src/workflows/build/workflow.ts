import type { Plan } from '../../documents/plan/parse.ts';
import { readyTasks } from '../../documents/plan/validate.ts';
import { counted, listed } from '../../documents/wording.ts';
import type { ParkCause } from '../../kernel/events.ts';
import type { Failure, Step, Workflow } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { countTasks } from '../task-counts.ts';
import { Attempt } from './attempt.ts';
import { Backlog, isNamed } from './backlog.ts';
import type { BuildPorts, NamedTask } from './ports.ts';

const MOST_PARKED_IN_A_ROW = 3;
const MEND_TITLE = 'Make the failing checks pass';
const MEND_NOTE = 'The checks were red on the last commit. Mend the cause, not the checks.';
const SEE_TASKS = 'See why with vralphy tasks, then use vralphy tasks retry, answer or drop.';

/** Works through the plan, one task at a time, keeping the branch green. */
export class BuildWorkflow implements Workflow {
  readonly #ports: BuildPorts;
  readonly #backlog: Backlog;
  readonly #startedFrom: string;
  /** Landed tasks that a final review has yet to read; `null` once it has. */
  #toReview: NamedTask[] | null = [];
  #baseline: 'unknown' | 'green' | Failure = 'unknown';
  #parkedInARow = 0;

  constructor(plan: Plan, ports: BuildPorts) {
    this.#ports = ports;
    this.#backlog = new Backlog(plan, ports);
    this.#startedFrom = ports.workspace.base;
  }

  async next(signal: AbortSignal): Promise<Step | Stop> {
    this.#takeInEdits();
    await this.#dropOrphanedWork();
    if (this.#parkedInARow >= MOST_PARKED_IN_A_ROW) {
      return stop(
        'needs-person',
        `${MOST_PARKED_IN_A_ROW} tasks in a row were parked, so the cause may be one that they share.`,
        SEE_TASKS,
      );
    }
    if (this.#pick() === undefined) {
      const halt = await this.#wrapUp(signal);
      if (halt) return halt;
    }
    if (this.#baseline === 'unknown' && this.#pick() && !this.#hasPartialWork()) await this.#checkBaseline(signal);

    const mend = this.#mendTask();
    if (mend?.state === 'blocked' && typeof this.#baseline !== 'string') {
      return stop(
        'needs-person',
        `The checks are red, and mending them (${mend.id}) is parked, so no task can land: ${this.#baseline.summary}`,
        `Mend them yourself, or run vralphy tasks retry ${mend.id}, or accept today's failing tests with vralphy build --accept-failures.`,
      );
    }
    const task = this.#pick();
    if (!task) return this.#nothingLeft();
    const isMend = task.id === mend?.id;
    return new Attempt(task, this.#backlog, this.#ports, {
      signal,
      skipNone: isMend,
      knownFailure: isMend && typeof this.#baseline !== 'string' ? this.#baseline : null,
      onEnd: (end) => this.#noteEnd(task, end),
    });
  }

  async outOfAttempts(signal: AbortSignal): Promise<Stop> {
    const halt = await this.#wrapUp(signal);
    if (halt) return halt;
    const { underway } = this.#ports.checkpoint.data;
    const { open, blocked } = countTasks(this.#backlog.plan);
    const failing = underway?.lastFailure ? underway.taskId : this.#mendTask()?.id;
    const goOn = 'Run vralphy build to go on.';
    if (failing) return stop('needs-person', `The attempts are used up, and ${failing} is still failing.`, goOn);
    if (blocked > 0)
      return stop('needs-person', `The attempts are used up, with ${counted(blocked, 'task')} parked.`, SEE_TASKS);
    return stop('count', `The attempts are used up, with ${counted(open, 'task')} left.`, goOn);
  }

  #takeInEdits(): void {
    this.#backlog.absorb(null);
    this.#backlog.write();
  }

  #pick(): NamedTask | undefined {
    return pickFrom(
      this.#backlog.ready(),
      this.#hasPartialWork() ? this.#ports.checkpoint.data.underway?.taskId : undefined,
    );
  }

  #hasPartialWork(): boolean {
    return Object.keys(this.#ports.checkpoint.data.underway?.work ?? {}).length > 0;
  }

  #mendTask(): NamedTask | undefined {
    return this.#backlog.plan.tasks
      .filter(isNamed)
      .find(({ title, state }) => title === MEND_TITLE && state !== 'done');
  }

  #noteEnd(task: NamedTask, end: 'landed' | ParkCause): void {
    if (end === 'failed') this.#parkedInARow++;
    if (end !== 'landed') return;
    this.#parkedInARow = 0;
    this.#baseline = 'green';
    this.#toReview?.push(task);
  }

  /** Partial work on a task that is no longer ready must not land with another. */
  async #dropOrphanedWork(): Promise<void> {
    const { checkpoint, workspace, journal } = this.#ports;
    const taskId = checkpoint.data.underway?.taskId;
    if (!taskId || this.#backlog.ready().some(({ id }) => id === taskId)) return;
    const ref = await workspace.discard(`parked/${taskId}`);
    checkpoint.data.underway = null;
    checkpoint.save();
    if (!ref) return;
    const text = `${taskId} is no longer ready, so its partial work left the tree. To get it back: git cherry-pick -n ${ref}`;
    journal.record({ type: 'notice', level: 'note', text });
  }

  /** If the last good commit is red, mending it becomes the first task. */
  async #checkBaseline(signal: AbortSignal): Promise<void> {
    const { workspace, verification } = this.#ports;
    const red = await workspace.inspect((tree) => verification.baseline(tree, signal));
    if (signal.aborted) return;
    this.#baseline = red ?? 'green';
    this.#takeInEdits();
    const mend = this.#mendTask();
    if (red && !mend) this.#backlog.add({ title: MEND_TITLE, notes: [MEND_NOTE] }, 'first');
    if (!red) await this.#ports.afterGreen('baseline', signal);
    if (!red && mend) {
      this.#backlog.remove(mend.id);
      await workspace.commitPlan(`chore: drop ${mend.id}, as the checks pass`);
    }
  }

  /** The full run of checks that were skipped, and the final review. Either may add tasks. */
  async #wrapUp(signal: AbortSignal): Promise<Stop | null> {
    const { verification, reviewer, workspace, journal } = this.#ports;
    if (this.#hasPartialWork()) return null;
    if (verification.hasSkipped) await this.#checkBaseline(signal);
    const landed = this.#toReview ?? [];
    this.#toReview = null;
    const found = await reviewer.reviewRun(this.#startedFrom, landed, signal);
    if (!Array.isArray(found)) return found;
    if (found.length === 0) return null;
    this.#takeInEdits();
    const ids = found.map(({ title, note }) => this.#backlog.add({ title, notes: note ? [note] : [] }, 'last'));
    await workspace.commitPlan('chore: add what the final review found');
    journal.record({ type: 'notice', level: 'note', text: `The final review added ${listed(ids)}.` });
    return null;
  }

  #nothingLeft(): Stop {
    const { plan } = this.#backlog;
    const { open, blocked } = countTasks(plan);
    if (open + blocked === 0) return stop('finished', 'The plan is finished.');
    if (readyTasks(plan).length > 0) {
      return stop(
        'needs-person',
        `Agents added more tasks than one run takes on, and ${counted(open, 'task is', 'tasks are')} left.`,
        'Look them over with vralphy tasks, then run vralphy build again.',
      );
    }
    const waiting = open > 0 ? `, holding up ${open} more` : '';
    return stop('needs-person', `${counted(blocked, 'task is', 'tasks are')} parked${waiting}.`, SEE_TASKS);
  }
}

/** Partial work goes on first, then red checks are mended, then the plan's own order holds. */
export function pickFrom(ready: readonly NamedTask[], underwayId: string | undefined): NamedTask | undefined {
  return ready.find(({ id }) => id === underwayId) ?? ready.find(({ title }) => title === MEND_TITLE) ?? ready[0];
}
