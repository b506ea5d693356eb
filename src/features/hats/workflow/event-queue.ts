import { gist } from '../../../formats/wording.ts';
import type { Journal } from '../../../kernel/events.ts';
import type { Emitted } from '../collection/events.ts';
import { COORDINATOR, firstHat } from '../collection/flow.ts';
import type { Collection, Hat } from '../collection/model.ts';
import { hatFor, TOPICS } from '../collection/topics.ts';

const EVENTS_REMEMBERED = 40;
const JOURNALLED_CHARS = 2000;

/** An event with its sender and its taker, as roles. `from` is `null` for vralphy's own. */
export interface Post extends Emitted {
  from: string | null;
  to: string;
  /** In a wave: what its worker emitted, or why that gave nothing. It waits here until the whole wave has ended. */
  result?: Emitted[] | string;
}

/** All that a run with hats has to remember. It is plain data, so a later run can go on from it. */
export interface BoardState {
  pending: Post[];
  delivered: Post[];
  seen: string[];
  /** Pairs, since a hat's id may be any word. */
  activations: [string, number][];
}

/** One call's work. `hat` is `null` for the coordinator. */
export interface Turn {
  hat: Hat | null;
  posts: Post[];
  /** Present for a worker in a wave. `index` counts from 0. */
  wave?: { id: string; index: number; total: number };
}

export function roleOf(hat: Hat | null): string {
  return hat?.id ?? COORDINATOR;
}

/** The events that wait for a hat, in the order in which they came. */
export class Board {
  readonly state: BoardState;
  readonly #collection: Collection;
  readonly #journal: Journal;

  constructor(collection: Collection, journal: Journal, earlier?: BoardState) {
    this.#collection = collection;
    this.#journal = journal;
    const start = { topic: collection.start, payload: '', from: null, to: roleOf(firstHat(collection)) };
    this.state = earlier ?? { pending: [start], delivered: [], seen: [collection.start], activations: [] };
  }

  /** The event goes to the hat that triggers on it or, with none, to `otherwise`. */
  post(event: Emitted, from: string | null, otherwise: string = COORDINATOR): void {
    const taker = event.topic === TOPICS.resume ? null : hatFor(this.#collection.hats, event.topic);
    const to = taker?.id ?? otherwise;
    this.state.pending.push({ ...event, from, to });
    if (!this.state.seen.includes(event.topic)) this.state.seen.push(event.topic);
    this.announce(event, from, to);
  }

  announce({ topic, payload }: Emitted, from: string | null, to: string | null): void {
    this.#journal.record({ type: 'emitted', topic, payload: gist(payload, JOURNALLED_CHARS), from, to });
  }

  /** The oldest event, with the rest of its wave or else all that waits for the same hat. It stays until it is `done`. */
  next(): Turn {
    if (this.state.pending.length === 0) this.post({ topic: TOPICS.resume, payload: '' }, null);
    const { pending } = this.state;
    const hat = this.#collection.hats.find(({ id }) => id === pending[0]?.to) ?? null;
    const posts = pending.filter(({ to, wave }) => to === pending[0]?.to && (!hat || wave === pending[0]?.wave));
    if (!hat || this.#activationsOf(hat.id) < (hat.maxActivations ?? Infinity)) return { hat, posts };
    this.#retire(hat, posts);
    return this.next();
  }

  done(posts: readonly Post[]): void {
    this.state.pending = this.state.pending.filter((post) => !posts.includes(post));
    const told = posts.filter(({ from, payload }) => from !== null || payload);
    this.state.delivered = [...this.state.delivered, ...told].slice(-EVENTS_REMEMBERED);
  }

  activated({ id }: Hat): void {
    this.state.activations = [...new Map(this.state.activations).set(id, this.#activationsOf(id) + 1)];
  }

  #activationsOf(id: string): number {
    return new Map(this.state.activations).get(id) ?? 0;
  }

  /** Only the first event past a hat's limit is offered to another hat, so two exhausted hats cannot pass it for ever. */
  #retire(hat: Hat, posts: readonly Post[]): void {
    this.done(posts);
    const topic = `${hat.id}.exhausted`;
    const dropped = posts.map((post) => `${post.topic}: ${post.payload}`).join('\n');
    const event = {
      topic,
      payload: `${hat.id} has had its ${hat.maxActivations} turns, and did not take:\n${dropped}`,
    };
    if (!this.state.seen.includes(topic)) return this.post(event, null);
    this.state.pending.push({ ...event, from: null, to: COORDINATOR });
    this.announce(event, null, COORDINATOR);
  }
}
