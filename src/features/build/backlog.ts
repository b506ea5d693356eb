import { warn } from '../../kernel/events.ts';
import { changedWork } from '../../plan/diff.ts';
import { addField, addTask, highestId, removeTask, tickTask } from '../../plan/edit.ts';
import type { IdHistory } from '../../plan/ids.ts';
import { type Claim, mergeBuilderEdits, rebaseEdits } from '../../plan/merge.ts';
import { isNamed } from '../../plan/order.ts';
import { type NamedTask, type Plan, parsePlan, type Task } from '../../plan/parse.ts';
import type { PlanFile } from '../../plan/plan-file.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { readyTasks } from '../../plan/validate.ts';
import { PlanCopy } from './plan-copy.ts';
import type { BuildPorts } from './ports.ts';

const FEWEST_ADDED_TASKS = 10;

interface BacklogPorts extends Pick<BuildPorts, 'journal' | 'checkpoint' | 'redact'> {
  planFile: PlanFile;
  isLanded: (id: string) => boolean;
  /** The ids that the run is narrowed to; `null` for the whole plan. */
  scope: ReadonlySet<string> | null;
}

/** The branch of a checkout that stays in the user's hands during the run. Each `insist` throws to end the run. */
interface SharedBranch {
  isCheckedOut: boolean;
  insistOnSameBranch(): void;
  insistOnTicks(ids: readonly string[]): Promise<void>;
}

/** The plan as vralphy vouches for it. It alone writes the real plan file. */
export class Backlog {
  readonly real: PlanCopy;
  branch: SharedBranch | null = null;
  readonly #ports: BacklogPorts;
  /** The tasks that this run has taken on. */
  readonly #admitted: Set<string | null>;
  readonly #scope: Set<string | null> | null;
  readonly #landed = new Set<string>();
  #roomForAdded: number;
  #plan: Plan;
  #isGitsTurn = false;
  #lastCounts = '';

  constructor(plan: Plan, ports: BacklogPorts) {
    this.real = new PlanCopy(ports.planFile, plan);
    this.#ports = ports;
    this.#plan = plan;
    this.#admitted = new Set(plan.tasks.map(({ id }) => id));
    this.#scope = ports.scope && new Set(ports.scope);
    this.#roomForAdded = Math.max(FEWEST_ADDED_TASKS, countTasks(plan).open);
    this.#adopt(plan);
  }

  get plan(): Plan {
    return this.#plan;
  }

  get isNarrowed(): boolean {
    return this.#scope !== null;
  }

  inScope(tasks: readonly Task[]): NamedTask[] {
    return tasks.filter(isNamed).filter(({ id }) => this.#scope?.has(id) ?? true);
  }

  open(): NamedTask[] {
    return this.inScope(this.#plan.tasks).filter(({ state }) => state === 'open');
  }

  /** Ready tasks, without the added ones that this run has no room for. */
  ready(): NamedTask[] {
    return this.inScope(readyTasks(this.#plan)).filter(({ id }) => this.#roomForAdded > 0 || this.#admitted.has(id));
  }

  admit({ id }: NamedTask): void {
    if (!this.#admitted.has(id)) this.#roomForAdded--;
    this.#admitted.add(id);
  }

  /** Merges what is in a copy's file into the plan, and returns the claim on `taskId`. It writes no file. */
  absorb(copy: PlanCopy, taskId: string | null): Claim {
    const { journal, redact } = this.#ports;
    const proposal = copy.file.read();
    if (proposal === copy.given.text) return { kind: 'none' };
    const redacted = proposal === null ? null : redact(proposal);
    const { plan, claim, putBack } = mergeBuilderEdits(copy.given, redacted, taskId, this.ids);
    if (putBack.length > 0) {
      const kept = redacted === null ? '' : ` The edited plan is kept at ${copy.file.keepProposal(redacted)}`;
      warn(journal, `${putBack.join(' ')}${kept}`);
    }
    this.#adopt(rebaseEdits(copy.given, plan, this.#plan), taskId);
    copy.given = plan;
    return claim;
  }

  /** Takes in what the user has written in the real file, and makes it say what the plan says. */
  sync(): void {
    if (this.branch?.isCheckedOut !== false && this.#lostTicks().length === 0) this.#takeInReal();
  }

  /** `sync` leaves alone a file that may now be another commit's, where our ticks would be false. This asks git. */
  async syncOrEnd(): Promise<void> {
    this.branch?.insistOnSameBranch();
    const lost = this.#lostTicks();
    if (lost.length > 0) await this.branch?.insistOnTicks(lost);
    this.#takeInReal();
  }

  /** Gives a copy the plan as it will be when `id` lands after those ahead of it. */
  writeTick(copy: PlanCopy, id: string, ahead: readonly string[]): void {
    const before = ahead.reduce((plan, other) => tickTask(plan, other), this.#plan);
    copy.give(before, tickTask(before, id).text);
  }

  /** The real file has the tick already, with whatever the user has written since. */
  landed(id: string): void {
    if (this.#landed.has(id)) return;
    this.#landed.add(id);
    const ticked = tickTask(this.#plan, id);
    this.real.given = this.real.given === this.#plan ? ticked : tickTask(this.real.given, id);
    this.#adopt(ticked);
  }

  /** Leaves the real file to git while `land` moves the branch. */
  async whileLanding(id: string, land: () => Promise<boolean>): Promise<void> {
    await this.syncOrEnd();
    this.#isGitsTurn = true;
    const hasLanded = await land().finally(() => {
      this.#isGitsTurn = false;
    });
    if (hasLanded) this.landed(id);
    this.real.give(this.#plan);
  }

  get ids(): IdHistory {
    const { checkpoint, isLanded } = this.#ports;
    return { highestUsed: checkpoint.data.highestId, isLanded: (id) => this.#landed.has(id) || isLanded(id) };
  }

  /** An agent may be editing the real file, so the edit is made in that as it stands, and its claim is left alone. */
  editAsUser(taskIds: readonly string[], edit: (plan: Plan) => Plan): void {
    const { real } = this;
    const { inFlight } = this.#ports.checkpoint.data;
    for (const id of taskIds) {
      this.#admitted.add(id);
      this.widenTo(id);
    }
    this.#adopt(edit(this.#plan));
    if (inFlight) inFlight.plan = this.#plan.text;
    if (!inFlight) return this.sync();
    const onDisk = parsePlan(real.file.read() ?? '');
    const edited = new Set<string | null>(taskIds);
    const has = (plan: Plan) => plan.tasks.some(({ id }) => edited.has(id));
    // Otherwise the agent has removed the task or used its id, and the edit reaches the file when the attempt ends.
    if (has(onDisk) !== has(real.given)) return;
    real.given = edit(real.given);
    real.file.write(edit(onDisk).text);
  }

  annotate(id: string, field: 'blocked' | 'note', text: string): void {
    this.#change(addField(this.#plan, id, field, this.#ports.redact(text)));
  }

  /** Adds a task of vralphy's own, which neither the scope nor the cap on added tasks holds back. */
  add(task: { title: string; notes: string[] }, where: 'first' | 'last'): string {
    const id = `T${this.#ports.checkpoint.data.highestId + 1}`;
    const { redact } = this.#ports;
    this.#admitted.add(id);
    this.widenTo(id);
    this.#change(addTask(this.#plan, { id, title: redact(task.title), notes: task.notes.map(redact) }, where));
    return id;
  }

  widenTo(id: string): void {
    this.#scope?.add(id);
  }

  remove(id: string): void {
    this.#change(removeTask(this.#plan, id));
  }

  #takeInReal(): void {
    if (this.#isGitsTurn) return;
    this.absorb(this.real, null);
    this.real.give(this.#plan);
  }

  #lostTicks(): string[] {
    const { file, given } = this.real;
    const text = this.branch && !this.#isGitsTurn ? file.read() : null;
    if (text === null || text === given.text) return [];
    const done = new Set(given.tasks.filter(({ state }) => state === 'done').map(({ id }) => id));
    return parsePlan(text).tasks.flatMap(({ id, state }) =>
      id !== null && state !== 'done' && done.has(id) ? id : [],
    );
  }

  #change(plan: Plan): void {
    this.#adopt(plan);
    this.sync();
  }

  #adopt(plan: Plan, during: string | null = null): void {
    const { checkpoint, journal } = this.#ports;
    const changes = changedWork(this.#plan, plan);
    if (changes) journal.record({ type: 'replanned', during, ...changes });
    this.#plan = plan;
    checkpoint.data.highestId = Math.max(checkpoint.data.highestId, highestId(plan));
    const tasks = countTasks(plan);
    const counts = JSON.stringify(tasks);
    if (counts !== this.#lastCounts) journal.record({ type: 'progress', tasks });
    this.#lastCounts = counts;
  }
}
