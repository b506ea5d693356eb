import type { LandedTask, PlanChange, Rejection, Report, Share } from '../features/report/model.ts';
import type { Finding } from '../kernel/check.ts';
import type { Entry, JournalEntry, ParkCause, TaskRef } from '../kernel/events.ts';
import { INITIAL_STATE, plus, type RunState, reduce, testCountOf, together } from '../kernel/state.ts';

/** What the journal tells of one task, up to its landing. */
export interface TaskStory extends TaskRef, Share, Pick<LandedTask, 'agent' | 'checks' | 'review' | 'said' | 'logs'> {
  /** Counts those of earlier runs too. */
  attempts: number;
  findings: Finding[];
  rejections: Rejection[];
  hadConflict: boolean;
  failedBefore: boolean | null;
  landed: { commit: string; added: number; removed: number; checked: boolean; testsAdded: number | null } | null;
  parked: { cause: ParkCause; ref: string | null } | null;
}

export interface Story {
  state: RunState;
  /** In the order in which they were last heard of. */
  tasks: TaskStory[];
  planChanges: PlanChange[];
  warnings: string[];
  spent: Report['spent'];
}

/** What one worker has in hand. */
interface Desk {
  task: TaskStory | null;
  since: number;
  /** Agents' work on the attempt, which counts as work or as discarded once its outcome is known. */
  unsettled: Share;
  busy: { since: number; log: string } | null;
}

const nothing = (): Share => ({ ms: 0, spent: INITIAL_STATE.spent });

export function storyOf(entries: readonly JournalEntry[]): Story {
  const teller = new Teller();
  // Most of a journal is live activity, of which only the last tells anything: when the run was last at work.
  const isLive = ({ type }: JournalEntry) => type === 'activity' || type === 'usage';
  for (const entry of entries) if (!isLive(entry) || entry === entries.at(-1)) teller.hear(entry);
  return teller.finish();
}

class Teller {
  #state = INITIAL_STATE;
  readonly #inHand = new Map<string, TaskStory>();
  readonly #landed: TaskStory[] = [];
  readonly #desks = new Map<number, Desk>();
  readonly #planChanges: PlanChange[] = [];
  readonly #warnings = new Set<string>();
  readonly #spent = { work: nothing(), verifying: nothing(), waiting: nothing(), discarded: nothing() };
  /** The size of the suite on the last good commit, and on each worker's change. */
  #testsOnBranch: number | null = null;
  readonly #testsAt = new Map<Desk, number>();

  hear(entry: JournalEntry): void {
    if (entry.type === 'handed-over') return;
    this.#countWaiting(entry.at);
    this.#state = reduce(this.#state, entry);
    const desk = this.#deskOf(entry.worker ?? 1);
    if (entry.type === 'attempt-started' && entry.task) this.#begin(desk, entry.task, entry);
    if (entry.type === 'baseline') this.#testsOnBranch = entry.tests ?? testCountOf(this.#state);
    if (entry.type === 'notice' && entry.level === 'warning') this.#warnings.add(entry.text);
    if (entry.type === 'replanned') {
      for (const change of ['added', 'changed', 'removed'] as const)
        for (const task of entry[change]) this.#planChanges.push({ ...task, change, during: entry.during });
    }
    if (entry.type === 'parked') this.#taskOf(entry.task).parked = { cause: entry.cause, ref: entry.ref };
    if (desk.task) this.#follow(entry, desk, desk.task);
    this.#account(entry, desk);
  }

  finish(): Story {
    for (const desk of this.#desks.values()) this.#settle(desk, 'work', this.#state.lastEventAt);
    return {
      state: this.#state,
      tasks: [...this.#landed, ...this.#inHand.values()],
      planChanges: this.#planChanges,
      warnings: [...this.#warnings],
      spent: this.#spent,
    };
  }

  #begin(desk: Desk, ref: TaskRef, { at, attempt, mending }: Entry<'attempt-started'>): void {
    this.#settle(desk, 'work', at);
    const task = this.#taskOf(ref);
    const attempts = Math.max(attempt, task.rejections.length + 1);
    Object.assign(task, { attempts, checks: [], findings: [], review: null, said: null, parked: null });
    task.hadConflict ||= mending === 'conflict';
    Object.assign(desk, { task, since: at });
    this.#testsAt.delete(desk);
  }

  #follow(entry: JournalEntry, desk: Desk, task: TaskStory): void {
    switch (entry.type) {
      case 'agent-started':
        if (entry.role !== 'review') task.logs.push(entry.log);
        return;
      case 'agent-finished':
        task.spent = plus(task.spent, entry.usage);
        if (entry.role !== 'review') Object.assign(task, { agent: entry.agent, said: entry.said || null });
        return;
      case 'check-finished':
        task.checks.push({ name: entry.name, status: entry.status, log: desk.busy?.log ?? null });
        if (entry.tests !== null) this.#testsAt.set(desk, Math.max(entry.tests, this.#testsAt.get(desk) ?? 0));
        return;
      case 'findings':
        task.findings = entry.findings;
        return;
      case 'reviewed':
        task.review = { accepted: entry.accepted, said: entry.reason };
        return;
      case 'tried-before':
        task.failedBefore = entry.failed;
        return;
      case 'rejected':
        task.rejections.push(rejectionOf(entry, task));
        return this.#settle(desk, 'discarded', entry.at);
      case 'parked':
        return this.#settle(desk, 'discarded', entry.at);
      case 'suspended':
        return this.#settle(desk, 'work', entry.at);
      case 'landed':
        return this.#land(entry, desk, task);
      default:
        return;
    }
  }

  #land(entry: Entry<'landed'>, desk: Desk, task: TaskStory): void {
    const { commit, added, removed, checked } = entry;
    // Where a check was skipped, the count may be of a smaller suite.
    const after = task.checks.some(({ status }) => status === 'skipped') ? null : (this.#testsAt.get(desk) ?? null);
    const testsAdded = after === null || this.#testsOnBranch === null ? null : after - this.#testsOnBranch;
    this.#testsOnBranch = after;
    task.landed = { commit, added, removed, checked, testsAdded };
    this.#inHand.delete(task.id);
    this.#landed.push(task);
    this.#settle(desk, 'work', entry.at);
  }

  /** Books the time and cost of each engine call and check. */
  #account(entry: JournalEntry, desk: Desk): void {
    const ms = entry.at - (desk.busy?.since ?? entry.at);
    if (entry.type === 'agent-finished') {
      const share = entry.role === 'review' ? this.#spent.verifying : desk.unsettled;
      Object.assign(share, { ms: share.ms + ms, spent: plus(share.spent, entry.usage) });
      desk.busy = null;
    } else if (['check-started', 'check-finished', 'tried-before', 'agent-started'].includes(entry.type)) {
      this.#spent.verifying.ms += ms;
      desk.busy = 'log' in entry && entry.log ? { since: entry.at, log: entry.log } : null;
    }
  }

  #countWaiting(until: number): void {
    const { waiting, isPaused, lastEventAt } = this.#state;
    if (!waiting && !isPaused) return;
    if ([...this.#desks.values()].every(({ busy }) => !busy)) this.#spent.waiting.ms += until - lastEventAt;
  }

  #settle(desk: Desk, as: 'work' | 'discarded', at: number): void {
    const share = this.#spent[as];
    Object.assign(share, { ms: share.ms + desk.unsettled.ms, spent: together(share.spent, desk.unsettled.spent) });
    if (desk.task) desk.task.ms += at - desk.since;
    Object.assign(desk, { task: null, unsettled: nothing(), busy: null });
  }

  #deskOf(worker: number): Desk {
    const desk = this.#desks.get(worker) ?? { task: null, since: 0, unsettled: nothing(), busy: null };
    this.#desks.set(worker, desk);
    return desk;
  }

  #taskOf({ id, title }: TaskRef): TaskStory {
    const task = this.#inHand.get(id) ?? {
      id,
      title,
      ...nothing(),
      attempts: 0,
      agent: null,
      checks: [],
      review: null,
      said: null,
      logs: [],
      findings: [],
      rejections: [],
      hadConflict: false,
      failedBefore: null,
      landed: null,
      parked: null,
    };
    this.#inHand.set(id, task);
    return task;
  }
}

function rejectionOf(entry: Entry<'rejected'>, task: TaskStory): Rejection {
  const { fault = 'other', reason } = entry;
  const red = fault === 'check' ? task.checks.findLast(({ status }) => status === 'failed') : undefined;
  return { fault, reason, check: red?.name ?? null, log: red?.log ?? task.logs.at(-1) ?? null, said: task.said };
}
