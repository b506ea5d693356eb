import { gist } from '../../../formats/wording.ts';
import type { Journal } from '../../../kernel/events.ts';
import type { Collection, Hat } from '../collection/model.ts';
import { COORDINATOR, firstHat, hatFor, TOPICS } from '../collection/topics.ts';
import type { HatEvent } from '../events.ts';

const EVENTS_REMEMBERED = 40;
const JOURNALLED_CHARS = 2000;

/** An event with the roles of its sender and its receiver. `from` is `null` for vralphy's own. */
export interface QueuedEvent extends HatEvent {
  from: string | null;
  to: string;
  /** In a wave: what its worker emitted, or why there is no result. It is kept here until the whole wave has ended. */
  result?: HatEvent[] | string;
}

/** All that a run with hats has to remember. It is plain data, so a later run can go on from it. */
export interface QueueState {
  pending: QueuedEvent[];
  delivered: QueuedEvent[];
  /** Every topic that has been published. */
  seen: string[];
  /** How many turns each hat has had. These are pairs, since an id such as `constructor` is unsafe as a key. */
  activations: [string, number][];
}

/** One call's work. `hat` is `null` for the coordinator. */
export interface Turn {
  hat: Hat | null;
  events: QueuedEvent[];
  /** Present for a worker in a wave. `index` counts from 0. */
  wave?: { id: string; index: number; total: number };
}

export function roleOf(hat: Hat | null): string {
  return hat?.id ?? COORDINATOR;
}

/** The events that wait for a hat, in the order in which they came. */
export class EventQueue {
  readonly state: QueueState;
  readonly #collection: Collection;
  readonly #journal: Journal;

  constructor(collection: Collection, journal: Journal, earlier?: QueueState) {
    this.#collection = collection;
    this.#journal = journal;
    const start = { topic: collection.start, payload: '', from: null, to: roleOf(firstHat(collection)) };
    this.state = earlier ?? { pending: [start], delivered: [], seen: [collection.start], activations: [] };
  }

  /** The event goes to the hat that triggers on it or, with none, to `fallback`. */
  publish(event: HatEvent, from: string | null, fallback: string = COORDINATOR): void {
    const receiver = event.topic === TOPICS.resume ? null : hatFor(this.#collection.hats, event.topic);
    const to = receiver?.id ?? fallback;
    this.state.pending.push({ ...event, from, to });
    if (!this.state.seen.includes(event.topic)) this.state.seen.push(event.topic);
    this.record(event, from, to);
  }

  record({ topic, payload }: HatEvent, from: string | null, to: string | null): void {
    this.#journal.record({ type: 'emitted', topic, payload: gist(payload, JOURNALLED_CHARS), from, to });
  }

  /** The oldest event, with the rest of its wave or else all others for its hat. They stay queued until `finish`. */
  next(): Turn {
    if (this.state.pending.length === 0) this.publish({ topic: TOPICS.resume, payload: '' }, null);
    const { pending } = this.state;
    const hat = this.#collection.hats.find(({ id }) => id === pending[0]?.to) ?? null;
    const events = pending.filter(({ to, wave }) => to === pending[0]?.to && (!hat || wave === pending[0]?.wave));
    if (!hat || this.#activationsOf(hat.id) < (hat.maxActivations ?? Infinity)) return { hat, events };
    this.#dropForExhausted(hat, events);
    return this.next();
  }

  finish({ hat, events }: Turn): void {
    this.#markDelivered(events);
    if (hat) this.state.activations = [...new Map(this.state.activations).set(hat.id, this.#activationsOf(hat.id) + 1)];
  }

  #markDelivered(events: readonly QueuedEvent[]): void {
    this.state.pending = this.state.pending.filter((event) => !events.includes(event));
    const worthShowing = events.filter(({ from, payload }) => from !== null || payload);
    this.state.delivered = [...this.state.delivered, ...worthShowing].slice(-EVENTS_REMEMBERED);
  }

  #activationsOf(id: string): number {
    return new Map(this.state.activations).get(id) ?? 0;
  }

  /** Only a hat's first `exhausted` event can trigger another hat, so two exhausted hats cannot alternate for ever. */
  #dropForExhausted(hat: Hat, events: readonly QueuedEvent[]): void {
    this.#markDelivered(events);
    const topic = `${hat.id}.exhausted`;
    const dropped = events.map((event) => `${event.topic}: ${event.payload}`).join('\n');
    const event = {
      topic,
      payload: `${hat.id} has had its ${hat.maxActivations} turns, and did not take:\n${dropped}`,
    };
    if (!this.state.seen.includes(topic)) return this.publish(event, null);
    this.state.pending.push({ ...event, from: null, to: COORDINATOR });
    this.record(event, null, COORDINATOR);
  }
}
