import { addField, addTask, highestId, removeTask, setTick } from '../../documents/plan/edit.ts';
import { mergeProposal } from '../../documents/plan/merge.ts';
import type { Plan, Task } from '../../documents/plan/parse.ts';
import { readyTasks } from '../../documents/plan/validate.ts';
import { countTasks } from '../task-counts.ts';
import type { BuildPorts, NamedTask } from './ports.ts';

const FEWEST_ADDED_TASKS = 10;

type Claim = ReturnType<typeof mergeProposal>['claim'];
type Ports = Pick<BuildPorts, 'planFile' | 'journal' | 'checkpoint' | 'isLanded' | 'redact'>;

/** The plan as vralphy vouches for it. Whatever turns up in the file is only a proposal. */
export class Backlog {
  readonly #ports: Ports;
  /** The tasks that this run has taken on. */
  readonly #admitted: Set<string | null>;
  readonly #landed = new Set<string>();
  #roomForAdded: number;
  #plan: Plan;
  #onDisk: string | null;
  #lastCounts = '';

  constructor(plan: Plan, ports: Ports) {
    this.#ports = ports;
    this.#plan = plan;
    this.#onDisk = plan.text;
    this.#admitted = new Set(plan.tasks.map(({ id }) => id));
    this.#roomForAdded = Math.max(FEWEST_ADDED_TASKS, countTasks(plan).open);
    this.#adopt(plan);
  }

  get plan(): Plan {
    return this.#plan;
  }

  /** Ready tasks, without the added ones that this run has no room for. */
  ready(): NamedTask[] {
    return readyTasks(this.#plan)
      .filter(isNamed)
      .filter(({ id }) => this.#roomForAdded > 0 || this.#admitted.has(id));
  }

  admit({ id }: NamedTask): void {
    if (!this.#admitted.has(id)) this.#roomForAdded--;
    this.#admitted.add(id);
  }

  /** Merges the file into the plan, and returns the claim on `taskId`. It leaves the file alone. */
  absorb(taskId: string | null): Claim {
    const { planFile, journal, checkpoint, redact } = this.#ports;
    const proposal = planFile.read();
    this.#onDisk = proposal;
    if (proposal === this.#plan.text) return { kind: 'none' };
    const redacted = proposal === null ? null : redact(proposal);
    const { plan, claim, putBack } = mergeProposal(
      this.#plan,
      redacted,
      { kind: 'build', taskId },
      { highestUsed: checkpoint.data.highestId, isLanded: (id) => this.#landed.has(id) || this.#ports.isLanded(id) },
    );
    if (putBack.length > 0) {
      const kept = redacted === null ? '' : ` The edited plan is kept at ${planFile.keepProposal(redacted)}`;
      journal.record({ type: 'notice', level: 'warning', text: `${putBack.join(' ')}${kept}` });
    }
    this.#adopt(plan);
    return claim;
  }

  /** Makes the file say what the plan says. */
  write(): void {
    this.#writeText(this.#plan.text);
  }

  /** Writes the tick that is to be verified. The returned function adopts it, once it has landed. */
  writeTick(id: string): () => void {
    const ticked = setTick(this.#plan, id, true);
    this.#writeText(ticked.text);
    return () => {
      this.#landed.add(id);
      this.#adopt(ticked);
    };
  }

  annotate(id: string, field: 'blocked' | 'note', text: string): void {
    this.#change(addField(this.#plan, id, field, this.#ports.redact(text)));
  }

  /** Adds a task of vralphy's own, which the cap on added tasks does not hold back. */
  add(task: { title: string; notes: string[] }, where: 'first' | 'last'): string {
    const id = `T${this.#ports.checkpoint.data.highestId + 1}`;
    const { redact } = this.#ports;
    this.#admitted.add(id);
    this.#change(addTask(this.#plan, { id, title: redact(task.title), notes: task.notes.map(redact) }, where));
    return id;
  }

  remove(id: string): void {
    this.#change(removeTask(this.#plan, id));
  }

  /** The unfinished tasks that wait for this one, directly or not. */
  heldUpBy(id: string): string[] {
    const dependants = new Map<string, string[]>();
    for (const task of this.#plan.tasks.filter(isNamed)) {
      if (task.state === 'done') continue;
      for (const before of task.after) dependants.set(before, dependants.get(before)?.concat(task.id) ?? [task.id]);
    }
    const held = new Set(dependants.get(id));
    for (const next of held) for (const dependant of dependants.get(next) ?? []) held.add(dependant);
    return [...held];
  }

  #change(plan: Plan): void {
    this.#adopt(plan);
    this.write();
  }

  #adopt(plan: Plan): void {
    const { checkpoint, journal } = this.#ports;
    this.#plan = plan;
    checkpoint.data.highestId = Math.max(checkpoint.data.highestId, highestId(plan));
    const tasks = countTasks(plan);
    const counts = JSON.stringify(tasks);
    if (counts !== this.#lastCounts) journal.record({ type: 'progress', tasks });
    this.#lastCounts = counts;
  }

  #writeText(text: string): void {
    if (text !== this.#onDisk) this.#ports.planFile.write(text);
    this.#onDisk = text;
  }
}

export function isNamed(task: Task): task is NamedTask {
  return task.id !== null;
}
