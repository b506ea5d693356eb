import { isDeepStrictEqual } from 'node:util';
import type { CheckMemory } from '../checks/verifier.ts';
import { LAYOUT } from '../formats/layout.ts';
import {
  type ActiveAttempt,
  CHECKPOINT_VERSION,
  type CheckpointData,
  checkpointFile,
  planNameIn,
  readCheckpoint,
  type SavedWork,
  type TaskProgress,
} from '../journal/checkpoint.ts';
import type { Plan } from '../plan/parse.ts';
import { identityOf } from '../plan/task-identity.ts';
import { writeWhole } from '../system/files.ts';

/**
 * The only writer of a checkout's checkpoint. Each method saves before it returns, so a run that is killed leaves the
 * state after its last call.
 */
export class Checkpoint {
  #data: Readonly<CheckpointData>;
  readonly #save: (data: CheckpointData) => void;

  constructor(data: CheckpointData, save: (data: CheckpointData) => void) {
    this.#data = data;
    this.#save = save;
  }

  /** Only the run that holds a checkout's lock may save. For any other, changes last until its process ends. */
  static open(stateDir: string, { holdsLock }: { holdsLock: boolean }, planName: string = LAYOUT.plan): Checkpoint {
    const stored = readCheckpoint(stateDir);
    const { inFlight, underway, advancing, workers } = stored;
    // Otherwise recovery first clears up under the plan that the work was for.
    const isAtRest = !inFlight && !underway && !advancing && workers.length === 0;
    return new Checkpoint(isAtRest ? forPlan(stored, planName) : stored, (data) => {
      if (holdsLock) writeWhole(checkpointFile(stateDir), JSON.stringify({ v: CHECKPOINT_VERSION, data }));
    });
  }

  get data(): Readonly<CheckpointData> {
    return this.#data;
  }

  get hasPartialWork(): boolean {
    return Object.keys(this.#data.underway?.work ?? {}).length > 0;
  }

  /** Takes over from the checkpoint of another plan, in the same checkout. */
  succeed({ data }: Checkpoint, planName: string): void {
    this.#change(forPlan(data, planName));
  }

  /** Call this before an agent can change anything. */
  beginAttempt(inFlight: ActiveAttempt, underway = this.#data.underway): void {
    this.#change({ inFlight, underway, isChecking: false });
  }

  endAttempt(underway = this.#data.underway): void {
    this.#change({ inFlight: null, underway });
  }

  /** The work of the attempt in flight has been moved onto another commit. */
  setAttemptBase(base: string): void {
    const { inFlight } = this.#data;
    if (inFlight?.build) this.#change({ inFlight: { ...inFlight, build: { ...inFlight.build, base } } });
  }

  /** The user has edited the plan during the attempt in flight. */
  setAttemptPlan(plan: string): void {
    const { inFlight } = this.#data;
    if (inFlight) this.#change({ inFlight: { ...inFlight, plan } });
  }

  setUnderway(underway: TaskProgress | null): void {
    this.#change({ underway });
  }

  savedWorkOf(taskId: string): SavedWork | undefined {
    return this.#data.shelved.find((saved) => saved.taskId === taskId);
  }

  /** `null` forgets the task's saved work. */
  setSavedWork(taskId: string, saved: SavedWork | null): void {
    const others = this.#data.shelved.filter((other) => other.taskId !== taskId);
    this.#change({ shelved: saved ? [...others, saved] : others });
  }

  replaceSavedWork(shelved: readonly SavedWork[]): void {
    this.#change({ shelved });
  }

  /** Gives a task all its attempts again. With `parkedRef`, the next one starts from that work. */
  resetAttempts(taskId: string, parkedRef: string | null, plan: Plan): void {
    const { underway } = this.#data;
    const unused = { attempts: 0, idleAttempts: 0, conflicts: undefined, rejections: undefined, setAside: undefined };
    if (underway?.taskId === taskId) this.setUnderway({ ...underway, ...unused });
    const earlier = this.savedWorkOf(taskId);
    const ref = parkedRef ?? earlier?.ref;
    const task = plan.tasks.find(({ id }) => id === taskId);
    const record = parkedRef && task ? { task: identityOf(task) } : earlier;
    this.setSavedWork(taskId, ref ? { taskId, lastFailure: null, ...record, ...unused, ref } : null);
  }

  setWorkers(workers: readonly string[]): void {
    this.#change({ workers });
  }

  setAdvancing(advancing: CheckpointData['advancing']): void {
    this.#change({ advancing });
  }

  /** No later task gets an id with this number or a lower one. */
  reserveIdsUpTo(number: number): void {
    this.#change({ highestId: Math.max(this.#data.highestId, number) });
  }

  setUnconfirmed(unconfirmed: readonly string[]): void {
    this.#change({ unconfirmed });
  }

  setCheckOutput(checkOutput: readonly string[]): void {
    this.#change({ checkOutput });
  }

  /** Call this once all the work is in the index, and before a check or a hook can write. */
  beginChecking(): void {
    this.#change({ isChecking: true });
  }

  /** Call this before any work leaves the index. */
  endChecking(checkOutput: readonly string[]): void {
    this.#change({ isChecking: false, checkOutput });
  }

  rememberChecks(memory: CheckMemory): void {
    this.#change(structuredClone(memory));
  }

  #change(changes: Partial<CheckpointData>): void {
    const data = { ...this.#data, ...changes };
    if (isDeepStrictEqual(data, this.#data)) return;
    this.#data = data;
    this.#save(data);
  }
}

function forPlan(data: CheckpointData, name: string): CheckpointData {
  if (planNameIn(data) === name) return data;
  const { shelved, highestId, otherPlans: { [name]: own = { shelved: [], highestId: 0 }, ...others } = {} } = data;
  const otherPlans = { ...others, [planNameIn(data)]: { shelved, highestId } };
  return { ...data, ...own, otherPlans, planName: name === LAYOUT.plan ? undefined : name };
}
