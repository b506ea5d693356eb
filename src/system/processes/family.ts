import { setTimeout as sleep } from 'node:timers/promises';
import { sendSignal } from '../child.ts';
import type { ProcessEntry } from './entry.ts';

const TERM_GRACE_MS = 1000;
/** A process that is stuck in the kernel outlasts even SIGKILL. */
const GIVE_UP_MS = 5000;
const MAX_PAUSE_MS = 50;
const SECOND_LOOKS = 3;

/**
 * The processes that provably stem from one command or one run: those with its marker in their environment, those in
 * a session that one of them led, and their descendants. Members are remembered, so one that is later orphaned stays.
 */
export class Family {
  readonly #list: () => ProcessEntry[];
  readonly #isMarker: (variable: string) => boolean;
  readonly #leader: number | undefined;
  #known = new Map<number, string>();
  #sessions: Set<number>;

  /** `leader` is a child of this process that has just started a session. */
  constructor(list: () => ProcessEntry[], isMarker: (variable: string) => boolean, leader?: number) {
    this.#list = list;
    this.#isMarker = isMarker;
    this.#leader = leader;
    this.#sessions = new Set(leader === undefined ? [] : [leader]);
  }

  /** The living members. `unsure` says that some other process could not be judged at this moment. */
  survey(): { members: ProcessEntry[]; unsure: boolean } {
    const entries = this.#list();
    const members = new Map<number, ProcessEntry>();
    let unsure = false;
    for (const entry of entries) {
      const ours = this.#isKnown(entry) || entry.environment()?.some(this.#isMarker);
      if (ours) members.set(entry.pid, entry);
      // A stranger with the id of one of our sessions shows that the id has been reused.
      else this.#sessions.delete(entry.pid);
      unsure ||= ours === undefined;
    }
    this.#addRelatives(members, entries);
    this.#known = new Map([...members.values()].map(({ pid, started }) => [pid, started]));
    this.#sessions = new Set(entries.map(({ session }) => session).filter((id) => this.#leads(members, id)));
    return { members: [...members.values()], unsure };
  }

  /** Asks every member to end, kills those that do not, and gives their number once they are gone. */
  async end(): Promise<number> {
    const asked = new Set<number>();
    let began: number | undefined;
    for (let looks = 0, pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
      const lookedAt = performance.now();
      const { members, unsure } = this.survey();
      // On a busy machine, the first survey alone could use up the grace.
      const waitedMs = lookedAt - (began ??= performance.now());
      // One that took on another user's identity, through sudo, is out of reach.
      const reachable = members.filter(({ pid }) => sendSignal(pid, nextSignal(asked.has(pid), waitedMs)));
      for (const { pid } of reachable) asked.add(pid);
      const done = reachable.length === 0 && (!unsure || looks++ === SECOND_LOOKS);
      if (done || waitedMs > GIVE_UP_MS) return asked.size;
      await sleep(pauseMs);
    }
  }

  #isKnown({ pid, parent, started }: ProcessEntry): boolean {
    return this.#known.get(pid) === started || (pid === this.#leader && parent === process.pid);
  }

  #leads(members: Map<number, ProcessEntry>, session: number): boolean {
    return members.has(session) || this.#sessions.has(session);
  }

  #addRelatives(members: Map<number, ProcessEntry>, entries: ProcessEntry[]): void {
    for (let before = -1; members.size > before; ) {
      before = members.size;
      for (const entry of entries) {
        if (members.has(entry.parent) || this.#leads(members, entry.session)) members.set(entry.pid, entry);
      }
    }
  }
}

/** SIGTERM comes first, and once, so that git removes its lock files and servers close theirs. */
function nextSignal(asked: boolean, waitedMs: number): NodeJS.Signals | 0 {
  if (waitedMs > TERM_GRACE_MS) return 'SIGKILL';
  return asked ? 0 : 'SIGTERM';
}
