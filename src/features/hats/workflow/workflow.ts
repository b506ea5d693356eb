import { counted, gist, paragraphs } from '../../../formats/wording.ts';
import { warn } from '../../../kernel/events.ts';
import type { Step, Workflow } from '../../../kernel/ports.ts';
import { INTERRUPTED, OUT_OF_ATTEMPTS, RUN_AGAIN, type Stop, stop } from '../../../kernel/stop.ts';
import type { Emitted } from '../collection/events.ts';
import { COORDINATOR, gathererOf, topicsOf } from '../collection/flow.ts';
import type { Hat } from '../collection/model.ts';
import { TOPICS } from '../collection/topics.ts';
import { type Ruling, rule } from './evaluate-events.ts';
import { type Post, roleOf, type Turn } from './event-queue.ts';
import type { HatsPorts } from './ports.ts';
import { turnStep } from './turn-step.ts';
import { eventsOf, failuresOf, runWave } from './wave.ts';

const MOST_REPEATS = 3;
/** A hat that works through a list emits this each time, and may say nothing more. */
const REPEATABLE = 'task.complete';

/** Gives each turn to the hat that the oldest waiting event triggers, until one completes the run. */
export class HatsWorkflow implements Workflow {
  readonly #ports: HatsPorts;
  #ending: Stop | null = null;
  #turns = 0;
  #restUntil = 0;
  /** Each counts a series, which one good turn ends. */
  #crashes = 0;
  #refusals = 0;
  #repeats = { of: '', count: 0 };

  constructor(ports: HatsPorts) {
    this.#ports = ports;
  }

  async next(signal: AbortSignal): Promise<Step | Stop> {
    const { board, clock } = this.#ports;
    while (!this.#ending) {
      if (this.#restUntil > clock.now()) await clock.sleepUntil(this.#restUntil, signal);
      const turn = board.next();
      if (!turn.hat || turn.posts[0]?.wave === undefined) return this.#step(turn, signal);
      await this.#wave(turn.hat, turn.posts, signal);
    }
    return this.#ending;
  }

  /** How the run ends, given how its loop did. */
  conclude(last: Stop): Stop {
    if (last !== OUT_OF_ATTEMPTS) return last;
    const { collection, maxTurns } = this.#ports;
    return stop('needs-person', `${counted(maxTurns, 'turn')} did not reach ${collection.completion}.`, RUN_AGAIN);
  }

  #step({ hat, posts }: Turn, signal: AbortSignal): Step {
    let accept = () => {};
    return turnStep({ hat, posts }, this.#ports, {
      number: () => ++this.#turns,
      hear: async (events, said) => {
        const ruling = await rule(hat, events, this.#ports, { isWave: false, signal });
        accept = () => {
          this.#apply(hat, posts, ruling);
          if (events.length === 0) this.#remind(hat, said);
          if (!ruling.refusal) this.#noteRepeats(hat, events);
        };
        return ruling.refusal;
      },
      close: (crash) => (crash === null ? accept() : this.#crashed(crash)),
    });
  }

  async #wave(hat: Hat, posts: Post[], signal: AbortSignal): Promise<void> {
    const ports = this.#ports;
    this.#ending = await runWave(hat, posts, ports, () => ++this.#turns);
    if (this.#ending) return;
    const ruling = await rule(hat, eventsOf(posts), ports, { isWave: true, signal });
    // A check that was cut short says nothing about the work.
    if (signal.aborted) {
      this.#ending = INTERRUPTED;
      return;
    }
    const otherwise = gathererOf(hat, ports.collection.hats)?.id;
    for (const payload of failuresOf(hat, posts))
      ruling.events.push({ event: { topic: TOPICS.workerFailed, payload }, otherwise, isOwn: true });
    if (ruling.refusal) ruling.warnings.push(ruling.refusal);
    this.#apply(hat, posts, ruling);
    ports.save();
  }

  #apply(hat: Hat | null, posts: readonly Post[], ruling: Ruling): void {
    const { board, journal, collection, clock } = this.#ports;
    const role = roleOf(hat);
    board.done(posts);
    if (hat) board.activated(hat);
    for (const text of ruling.warnings) warn(journal, text);
    for (const { event, otherwise, isOwn } of ruling.events) board.post(event, isOwn ? null : role, otherwise);
    this.#crashes = 0;
    this.#restUntil = clock.now() + collection.cooldownSeconds * 1000;
    if (ruling.isVerified) this.#refusals = 0;
    if (ruling.last) this.#ending = this.#endWith(ruling.last, role);
    else if (ruling.refusal && ++this.#refusals >= collection.maxFailures)
      this.#ending = stop(
        'needs-person',
        `${counted(this.#refusals, 'claim')} in a row failed. ${ruling.refusal}`,
        RUN_AGAIN,
      );
  }

  #endWith(event: Emitted, role: string): Stop {
    const { board, collection } = this.#ports;
    board.announce(event, role, null);
    if (event.topic !== collection.completion)
      return stop('stopped', `${role} cancelled the run. ${gist(event.payload, 500)}`.trim());
    this.#ports.deliver(event.payload);
    return stop('finished', `Complete: ${role} emitted ${event.topic}.`);
  }

  /** A silent turn with nothing else waiting would leave the run with no one to go to. */
  #remind(hat: Hat | null, said: string): void {
    const { board, collection } = this.#ports;
    if (board.state.pending.length > 0) return;
    const goesOn = hat !== null && topicsOf(hat).length > 0;
    const payload = paragraphs(
      collection.hats.length > 0 && `The last turn, by ${roleOf(hat)}, emitted no event, so no one took over.`,
      said.trim() && `The last turn ended with these words:\n${said}`,
    );
    board.post({ topic: TOPICS.resume, payload }, null, goesOn ? hat.id : COORDINATOR);
  }

  #noteRepeats(hat: Hat | null, events: readonly Emitted[]): void {
    const [first] = events;
    const of = JSON.stringify([roleOf(hat), events]);
    this.#repeats = { of, count: of === this.#repeats.of ? this.#repeats.count + 1 : 1 };
    const isWorking = first ? first.topic === REPEATABLE : this.#ports.collection.hats.length === 0;
    if (isWorking || this.#repeats.count < MOST_REPEATS) return;
    const what = first ? `the same ${first.topic}` : 'nothing';
    this.#ending ??= stop(
      'needs-person',
      `${roleOf(hat)} emitted ${what} in ${MOST_REPEATS} turns in a row.`,
      RUN_AGAIN,
    );
  }

  #crashed(why: string): void {
    if (++this.#crashes < this.#ports.collection.maxFailures) return;
    this.#ending = stop('engine-failed', `${counted(this.#crashes, 'turn')} in a row failed: ${why}`, RUN_AGAIN);
  }
}
