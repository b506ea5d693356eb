import { counted, gist, paragraphs } from '../../../formats/wording.ts';
import type { EnginePool } from '../../../kernel/engine-pool.ts';
import { warn } from '../../../kernel/events.ts';
import type { Step, Workflow } from '../../../kernel/ports.ts';
import { INTERRUPTED, OUT_OF_ATTEMPTS, RUN_AGAIN, type Stop, stop } from '../../../kernel/stop.ts';
import type { FolderWorkspace } from '../../../run/without-plan.ts';
import { systemClock } from '../../../system/clock.ts';
import { writeWhole } from '../../../system/files.ts';
import type { Collection, Hat } from '../collection/model.ts';
import { aggregatorOf, COORDINATOR, TOPICS, topicsOf } from '../collection/topics.ts';
import type { HatEvent } from '../events.ts';
import { type Evaluation, evaluateEvents } from './evaluate-events.ts';
import type { EventQueue } from './event-queue.ts';
import { roleOf, type Turn } from './event-queue.ts';
import type { Turns } from './turns.ts';
import { runWave, waveFailures, waveResults } from './wave.ts';

const MOST_REPEATS = 3;
/** A hat that works through a list may emit this same event each time, so it never counts as being stuck. */
const REPEATABLE = 'task.complete';

/** Gives each turn to the hat that the oldest waiting event triggers, until one completes the run. */
export class HatsWorkflow implements Workflow {
  readonly #collection: Collection;
  readonly #workspace: FolderWorkspace;
  readonly #queue: EventQueue;
  readonly #turns: Turns;
  readonly #pool: EnginePool;
  #ending: Stop | null = null;
  #cooldownUntil = 0;
  /** These three count turns in a row. */
  #crashes = 0;
  #refusals = 0;
  #repeats = { of: '', count: 0 };

  constructor(collection: Collection, workspace: FolderWorkspace, queue: EventQueue, turns: Turns, pool: EnginePool) {
    this.#collection = collection;
    this.#workspace = workspace;
    this.#queue = queue;
    this.#turns = turns;
    this.#pool = pool;
  }

  async run(): Promise<Stop> {
    this.#turns.save();
    const ending = await this.#workspace.run.loop(this, this.#pool);
    if (ending !== OUT_OF_ATTEMPTS) return ending;
    const turns = counted(this.#pool.meter.limits.attempts ?? 0, 'turn');
    return stop('needs-person', `${turns} did not reach ${this.#collection.completion}.`, RUN_AGAIN);
  }

  async next(signal: AbortSignal): Promise<Step | Stop> {
    while (!this.#ending) {
      await systemClock.sleepUntil(this.#cooldownUntil, signal);
      const turn = this.#queue.next();
      if (!turn.hat || turn.events[0]?.wave === undefined) return this.#step(turn, signal);
      this.#ending = await this.#wave(turn.hat, turn, signal);
    }
    return this.#ending;
  }

  #step(turn: Turn, signal: AbortSignal): Step {
    const { hat } = turn;
    return this.#turns.step(turn, {
      evaluate: async (emitted, said) => {
        const evaluation = await this.#evaluate(hat, emitted, { isWave: false, signal });
        const apply = () => {
          const ending = this.#apply(turn, evaluation);
          if (emitted.length === 0) this.#resumeAfterSilence(hat, said);
          this.#ending = ending ?? (evaluation.refusal ? null : this.#stopIfRepeating(hat, emitted));
        };
        return { refusal: evaluation.refusal, apply };
      },
      crashed: (why) => {
        if (++this.#crashes < this.#collection.maxFailures) return;
        this.#ending = stop('engine-failed', `${counted(this.#crashes, 'turn')} in a row failed: ${why}`, RUN_AGAIN);
      },
    });
  }

  /** Returns the run's ending, if the wave brings one. */
  async #wave(hat: Hat, turn: Turn, signal: AbortSignal): Promise<Stop | null> {
    const { run } = this.#workspace;
    const cutOff = await runWave(hat, turn.events, { run, turns: this.#turns, pool: this.#pool });
    if (cutOff) return cutOff;
    const evaluation = await this.#evaluate(hat, waveResults(turn.events), { isWave: true, signal });
    // A check that was cut short says nothing about the work.
    if (signal.aborted) return INTERRUPTED;
    const fallback = aggregatorOf(hat, this.#collection.hats)?.id;
    for (const payload of waveFailures(hat, turn.events))
      evaluation.events.push({ event: { topic: TOPICS.workerFailed, payload }, from: null, fallback });
    if (evaluation.refusal) evaluation.warnings.push(evaluation.refusal);
    const ending = this.#apply(turn, evaluation);
    this.#turns.save();
    return ending;
  }

  #evaluate(hat: Hat | null, emitted: HatEvent[], options: { isWave: boolean; signal: AbortSignal }) {
    const state = { seen: this.#queue.state.seen, items: this.#turns.workItems() };
    return evaluateEvents(hat, emitted, this.#collection, this.#workspace, { ...state, ...options });
  }

  /** Updates the queue. Returns the run's ending, if the turn brings one. */
  #apply(turn: Turn, { events, warnings, refusal, isVerified, final }: Evaluation): Stop | null {
    const { cooldownSeconds, maxFailures } = this.#collection;
    this.#queue.finish(turn);
    for (const text of warnings) warn(this.#workspace.run, text);
    for (const { event, from, fallback } of events) this.#queue.publish(event, from, fallback);
    this.#crashes = 0;
    this.#cooldownUntil = Date.now() + cooldownSeconds * 1000;
    if (isVerified) this.#refusals = 0;
    if (final) return this.#endWith(final, roleOf(turn.hat));
    if (!refusal || ++this.#refusals < maxFailures) return null;
    return stop('needs-person', `${counted(this.#refusals, 'claim')} in a row failed. ${refusal}`, RUN_AGAIN);
  }

  /** The payload of the event that completes the run is its result. */
  #endWith(event: HatEvent, role: string): Stop {
    const { run, setup } = this.#workspace;
    this.#queue.record(event, role, null);
    if (event.topic !== this.#collection.completion)
      return stop('stopped', `${role} cancelled the run. ${gist(event.payload, 500)}`.trim());
    const result = setup.redact(event.payload.trim());
    if (result) {
      writeWhole(run.newFile('result.md'), `${result}\n`);
      setup.view.say('result', `\n${result}`);
    }
    return stop('finished', `Complete: ${role} emitted ${event.topic}.`);
  }

  /** If a turn emits nothing and no other event is waiting, the same hat or the coordinator gets another turn. */
  #resumeAfterSilence(hat: Hat | null, said: string): void {
    if (this.#queue.state.pending.length > 0) return;
    const payload = paragraphs(
      this.#collection.hats.length > 0 && `The last turn, by ${roleOf(hat)}, emitted no event, so no one took over.`,
      said.trim() && `The last turn ended with this message:\n${said}`,
    );
    this.#queue.publish(
      { topic: TOPICS.resume, payload },
      null,
      hat && topicsOf(hat).length > 0 ? hat.id : COORDINATOR,
    );
  }

  #stopIfRepeating(hat: Hat | null, events: readonly HatEvent[]): Stop | null {
    const [first] = events;
    const of = JSON.stringify([roleOf(hat), events]);
    this.#repeats = { of, count: of === this.#repeats.of ? this.#repeats.count + 1 : 1 };
    const isWorking = first ? first.topic === REPEATABLE : this.#collection.hats.length === 0;
    if (isWorking || this.#repeats.count < MOST_REPEATS) return null;
    const what = first ? `the same ${first.topic}` : 'nothing';
    return stop('needs-person', `${roleOf(hat)} emitted ${what} in ${MOST_REPEATS} turns in a row.`, RUN_AGAIN);
  }
}
