// Invariant: only a process that is proven to come from the command or the run is ever signalled. A pid alone is no
// proof, since pids are reused.

import { setTimeout as sleep } from 'node:timers/promises';
import { type ProcessEntry, sendSignal } from './table.ts';

const TERM_GRACE_MS = 1000;
/** A process that is stuck in the kernel outlasts even SIGKILL. */
const GIVE_UP_MS = 5000;
const MAX_PAUSE_MS = 50;
/** How often to scan again while some process's environment cannot be read. */
const MAX_RESCANS = 3;

/**
 * The processes that come from one command or one run: those with its marker in their environment, those in a session
 * that one of them led, and their descendants. Members are remembered, so one that is later orphaned stays a member.
 */
export class ProcessTree {
  readonly #list: () => ProcessEntry[];
  readonly #isMarker: (variable: string) => boolean;
  readonly #root: number | undefined;
  /** The start time of each member that the last scan found, by pid. */
  #known = new Map<number, string>();
  #sessions: Set<number>;

  /** `root` is a child of this process that has just started a session. */
  constructor(list: () => ProcessEntry[], isMarker: (variable: string) => boolean, root?: number) {
    this.#list = list;
    this.#isMarker = isMarker;
    this.#root = root;
    this.#sessions = new Set(root === undefined ? [] : [root]);
  }

  /** Finds the living members. `unsure` says that the environment of some other process could not be read just now. */
  scan(): { members: ProcessEntry[]; unsure: boolean } {
    const entries = this.#list();
    const members = new Map<number, ProcessEntry>();
    let unsure = false;
    for (const entry of entries) {
      const isMember = this.#isKnown(entry) || entry.environment()?.some(this.#isMarker);
      if (isMember) members.set(entry.pid, entry);
      // If an unrelated process has the id of one of our sessions as its pid, that id has been reused.
      else this.#sessions.delete(entry.pid);
      unsure ||= isMember === undefined;
    }
    this.#addDescendants(members, entries);
    this.#known = new Map([...members.values()].map(({ pid, started }) => [pid, started]));
    this.#sessions = new Set(entries.map(({ session }) => session).filter((id) => this.#ownsSession(members, id)));
    return { members: [...members.values()], unsure };
  }

  /** Asks every member to end, kills those that do not, and gives their number once they are gone. */
  async end(): Promise<number> {
    const asked = new Set<number>();
    let began: number | undefined;
    for (let rescans = 0, pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
      const scannedAt = performance.now();
      const { members, unsure } = this.scan();
      // The grace period starts after the first scan, which on a busy machine could use all of it up.
      const waitedMs = scannedAt - (began ??= performance.now());
      // A member that has become another user, through sudo, cannot be signalled.
      const reachable = members.filter(({ pid }) => sendSignal(pid, nextSignal(asked.has(pid), waitedMs)));
      for (const { pid } of reachable) asked.add(pid);
      const done = reachable.length === 0 && (!unsure || rescans++ === MAX_RESCANS);
      if (done || waitedMs > GIVE_UP_MS) return asked.size;
      await sleep(pauseMs);
    }
  }

  #isKnown({ pid, parent, started }: ProcessEntry): boolean {
    return this.#known.get(pid) === started || (pid === this.#root && parent === process.pid);
  }

  #ownsSession(members: Map<number, ProcessEntry>, session: number): boolean {
    return members.has(session) || this.#sessions.has(session);
  }

  #addDescendants(members: Map<number, ProcessEntry>, entries: ProcessEntry[]): void {
    for (let before = -1; members.size > before; ) {
      before = members.size;
      for (const entry of entries) {
        if (members.has(entry.parent) || this.#ownsSession(members, entry.session)) members.set(entry.pid, entry);
      }
    }
  }
}

/** SIGTERM comes first, and only once, so that git can remove its lock files and a server can shut down. */
function nextSignal(asked: boolean, waitedMs: number): NodeJS.Signals | 0 {
  if (waitedMs > TERM_GRACE_MS) return 'SIGKILL';
  return asked ? 0 : 'SIGTERM';
}
