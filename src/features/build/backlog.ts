import { isDeepStrictEqual } from 'node:util';
import { EXIT, UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import type { Advance, UsersBranch } from '../../landing/branch.ts';
import { changedWork } from '../../plan/diff.ts';
import {
  addField,
  addTask,
  highestId,
  type NewTask,
  removeChecks,
  removeFields,
  removeTask,
  tickedText,
  tickTask,
} from '../../plan/edit.ts';
import { mergeGroupEdits } from '../../plan/group-claim.ts';
import { readyWork, type Work } from '../../plan/groups.ts';
import type { IdHistory } from '../../plan/ids.ts';
import { type Claim, mergeBuilderEdits, rebaseEdits } from '../../plan/merge.ts';
import { isNamed } from '../../plan/order.ts';
import { type NamedTask, type Plan, parsePlan, type Task } from '../../plan/parse.ts';
import type { PlanFile } from '../../plan/plan-file.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { readyTasks } from '../../plan/validate.ts';
import { redactAdded } from '../../system/secrets.ts';
import type { Checkpoint } from '../../workspace/checkpoint.ts';
import { BegunGroups } from './begun-groups.ts';

/** The cap on tasks that are added during a run is the larger of this and the number open at its start. */
const FEWEST_ADDED_TASKS = 10;

interface BacklogPorts {
  journal: Journal;
  checkpoint: Checkpoint;
  redact: (text: string) => string;
  planFile: PlanFile;
  isLanded: (id: string) => boolean;
  /** The ids that the run is narrowed to; `null` for the whole plan. */
  scope: ReadonlySet<string> | null;
  /** Present where the work is done in worktrees, so that the user can switch or reset the checkout meanwhile. */
  usersBranch: Pick<UsersBranch, 'isAvailable' | 'leaveIfUnavailable' | 'committedPlan'> | null;
}

/** A plan file, and the plan that it was last given. Any difference between the two is somebody's proposed edit. */
export class PlanCopy {
  readonly file: PlanFile;
  given: Plan;

  constructor(file: PlanFile, given: Plan) {
    this.file = file;
    this.given = given;
  }

  /** Writes the file, and remembers `plan` to compare it with later. `text` may add an unverified tick. */
  write(plan: Plan, text: string = plan.text): void {
    this.given = plan;
    this.file.write(text);
  }
}

/** The trusted plan during a build. Edits that are found in a plan file come in through `absorb`. */
export class Backlog {
  /** The plan file in the user's checkout. */
  readonly usersCopy: PlanCopy;
  readonly groups = new BegunGroups();
  readonly #ports: BacklogPorts;
  /** The tasks that this run has taken on. */
  readonly #admitted: Set<string | null>;
  readonly #scope: Set<string | null> | null;
  readonly #landed = new Set<string>();
  #roomForAdded: number;
  #plan: Plan;
  #isBranchMoving = false;

  constructor(plan: Plan, ports: BacklogPorts) {
    this.usersCopy = new PlanCopy(ports.planFile, plan);
    this.#ports = ports;
    this.#plan = plan;
    this.#admitted = new Set(plan.tasks.map(({ id }) => id));
    this.#scope = ports.scope && new Set(ports.scope);
    this.#roomForAdded = Math.max(FEWEST_ADDED_TASKS, countTasks(plan).open);
    ports.checkpoint.reserveIdsUpTo(highestId(plan));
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
  ready(): Work[] {
    const mayBuild = (id: string) =>
      (this.#scope?.has(id) ?? true) && (this.#roomForAdded > 0 || this.#admitted.has(id));
    const ready = this.inScope(readyTasks(this.#plan)).filter(({ id }) => mayBuild(id));
    return readyWork(this.#plan, ready, mayBuild, this.groups.groupsIn(this.#plan));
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
    const redacted = proposal === null ? null : redactAdded(redact, copy.given.text, proposal);
    const { plan, claim, putBack } =
      taskId === null
        ? mergeBuilderEdits(copy.given, redacted, null, this.ids)
        : mergeGroupEdits(copy.given, redacted, taskId, this.groups.idsOf(taskId), this.ids);
    if (putBack.length > 0) {
      const kept = redacted === null ? '' : ` The edited plan is kept at ${copy.file.keepProposal(redacted)}`;
      warn(journal, `${putBack.join(' ')}${kept}`);
    }
    this.#adopt(rebaseEdits(copy.given, plan, this.#plan), taskId);
    copy.given = plan;
    return claim;
  }

  /**
   * Takes in what the user has written in the user's copy, and writes the plan there. A file that may now belong to another
   * commit is left alone, since our ticks would be false there.
   */
  sync(): void {
    if (this.#ports.usersBranch?.isAvailable !== false && this.#lostTicks().length === 0) this.#absorbUsersCopy();
  }

  /** As `sync`, but it ends the run if the user has taken a landed task off the branch. */
  async syncOrEnd(): Promise<void> {
    const branch = this.#ports.usersBranch;
    // The file is then another worktree's, and has yet to be given the notes.
    if (await branch?.leaveIfUnavailable()) this.usersCopy.write(this.#plan);
    const lost = this.#lostTicks();
    const committed = branch && lost.length > 0 ? (await branch.committedPlan()).tasks : [];
    const undone = committed.flatMap(({ id, state }) =>
      id !== null && state !== 'done' && lost.includes(id) ? id : [],
    );
    if (undone.length > 0) {
      throw new UserError(
        `${listed(undone)} left the branch, by a reset or a revert, while the run was landing tasks on it.`,
        'Run vralphy build again to go on from the branch as it is now: the unfinished work is kept.',
        EXIT.failed,
      );
    }
    this.#absorbUsersCopy();
  }

  /** Gives a copy the plan as it will be when `id` lands after those ahead of it. */
  writeTick(copy: PlanCopy, id: string, ahead: readonly string[]): void {
    // An exam may be ahead too, and has no box to tick.
    const tasksAhead = ahead.filter((name) => !name.includes(' ')).flatMap((name) => this.groups.idsOf(name));
    const before = tickTask(this.#plan, ...tasksAhead);
    copy.write(before, tickedText(before, ...this.groups.idsOf(id)));
  }

  /** The user's copy has the tick already, with whatever the user has written since. */
  recordLanding(id: string): void {
    if (this.#landed.has(id)) return;
    const ids = this.groups.idsOf(id);
    for (const one of ids) this.#landed.add(one);
    const ticked = tickTask(this.#plan, ...ids);
    this.usersCopy.given = this.usersCopy.given === this.#plan ? ticked : tickTask(this.usersCopy.given, ...ids);
    this.#setPlan(ticked);
  }

  /** Leaves the user's copy to git while `move` moves the branch, and then writes the plan's notes there again. */
  async whileLanding(id: string, move: () => Promise<Advance>): Promise<Advance> {
    await this.syncOrEnd();
    this.#isBranchMoving = true;
    const advance = await move().finally(() => {
      this.#isBranchMoving = false;
    });
    if (advance.kind === 'advanced') this.recordLanding(id);
    this.usersCopy.write(this.#plan);
    return advance;
  }

  get ids(): IdHistory {
    const { checkpoint, isLanded } = this.#ports;
    return { highestUsed: checkpoint.data.highestId, isLanded: (id) => this.#landed.has(id) || isLanded(id) };
  }

  /** An agent may be editing the user's copy, so the edit is made in that as it stands, and its claim is left alone. */
  editAsUser(taskIds: readonly string[], edit: (plan: Plan) => Plan): void {
    const { usersCopy } = this;
    const { checkpoint } = this.#ports;
    for (const id of taskIds) {
      this.#admitted.add(id);
      this.widenTo(id);
    }
    this.#adopt(edit(this.#plan));
    if (!checkpoint.data.inFlight) return this.sync();
    checkpoint.setAttemptPlan(this.#plan.text);
    const onDisk = parsePlan(usersCopy.file.read() ?? '', this.#plan.path);
    const edited = new Set<string | null>(taskIds);
    const has = (plan: Plan) => plan.tasks.some(({ id }) => edited.has(id));
    // Otherwise the agent has removed the task or used its id, and the edit reaches the file when the attempt ends.
    if (has(onDisk) !== has(usersCopy.given)) return;
    usersCopy.given = edit(usersCopy.given);
    usersCopy.file.write(edit(onDisk).text);
  }

  annotate(id: string, field: 'blocked' | 'question' | 'note', text: string): void {
    this.#change(addField(this.#plan, id, field, this.#ports.redact(text)));
  }

  /** Adds a task of vralphy's own, which neither the scope nor the cap on added tasks holds back. */
  add(task: Omit<NewTask, 'id'>, where: 'first' | 'last'): string {
    const id = `T${this.#ports.checkpoint.data.highestId + 1}`;
    const { redact } = this.#ports;
    this.#admitted.add(id);
    this.widenTo(id);
    this.#change(
      addTask(this.#plan, { ...task, id, title: redact(task.title), notes: task.notes?.map(redact) }, where),
    );
    return id;
  }

  widenTo(id: string): void {
    this.#scope?.add(id);
  }

  remove(id: string): void {
    this.#change(removeTask(this.#plan, id));
  }

  removeChecks(id: string, commands: readonly string[]): void {
    const checks = this.#plan.tasks.find((task) => task.id === id)?.checks ?? [];
    if (checks.some((one) => commands.includes(one))) this.#change(removeChecks(this.#plan, id, commands));
  }

  /** A dispute that has been judged stays as a note, so that it is not judged again. */
  closeDispute({ id, disputes }: NamedTask): void {
    this.#change(
      addField(removeFields(this.#plan, id, 'dispute'), id, 'note', `It was disputed: ${disputes.join(' ')}`),
    );
  }

  #absorbUsersCopy(): void {
    if (this.#isBranchMoving) return;
    this.absorb(this.usersCopy, null);
    this.usersCopy.write(this.#plan);
  }

  /** The landed tasks that the user's copy no longer shows as done. */
  #lostTicks(): string[] {
    const { file, given } = this.usersCopy;
    const text = this.#ports.usersBranch && !this.#isBranchMoving ? file.read() : null;
    if (text === null || text === given.text) return [];
    const done = new Set(given.tasks.filter(({ state }) => state === 'done').map(({ id }) => id));
    return parsePlan(text, given.path).tasks.flatMap(({ id, state }) =>
      id !== null && state !== 'done' && done.has(id) ? id : [],
    );
  }

  #change(plan: Plan): void {
    this.#adopt(plan);
    this.sync();
  }

  #adopt(plan: Plan, during: string | null = null): void {
    const changes = plan === this.#plan ? null : changedWork(this.#plan, plan);
    if (changes) this.#ports.journal.record({ type: 'replanned', during, ...changes });
    this.#setPlan(plan);
  }

  #setPlan(plan: Plan): void {
    const { checkpoint, journal } = this.#ports;
    const [before, tasks] = [countTasks(this.#plan), countTasks(plan)];
    this.#plan = plan;
    checkpoint.reserveIdsUpTo(highestId(plan));
    if (!isDeepStrictEqual(before, tasks)) journal.record({ type: 'progress', tasks });
  }
}
