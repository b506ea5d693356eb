import { readdirSync, readFileSync } from 'node:fs';
import { bestEffort, codeOf } from '../../errors.ts';
import type { ProcessEntry, ProcessTable } from './table.ts';

/** Positions in /proc/PID/stat, counted from the field after the program's name. */
const FIELD = { state: 0, parent: 1, group: 2, session: 3, foregroundGroup: 5, threads: 17, startTicks: 19 };
const LISTING_ROUNDS = 3;

type LinuxEntry = ProcessEntry & { startTicks: number };

let bootId: string | undefined;

/** Linux's processes, as read from /proc. */
export const procTable: ProcessTable = {
  find: entryOf,
  all: list,
  since(pid) {
    const startTicks = Number(statOf(pid)?.[FIELD.startTicks] ?? 0);
    return () => list().filter((entry) => entry.startTicks >= startTicks);
  },
  scanEveryMs: 1000,
};

/** A process that exits during the listing may have forked first, as a daemon does, so then the pids are read again. */
function list(): LinuxEntry[] {
  const seen = new Map<number, LinuxEntry | undefined>();
  for (let round = 0; round < LISTING_ROUNDS; round++) {
    const pids = readdirSync('/proc').map(Number);
    const unseen = pids.filter((pid) => Number.isInteger(pid) && !seen.has(pid));
    for (const pid of unseen) seen.set(pid, entryOf(pid));
    if (unseen.every((pid) => seen.get(pid))) break;
  }
  return [...seen.values()].filter((entry) => entry !== undefined);
}

function entryOf(pid: number): LinuxEntry | undefined {
  const stat = statOf(pid);
  if (!stat) return undefined;
  const field = (name: keyof typeof FIELD) => Number(stat[FIELD[name]]);
  // A process shows as a zombie as soon as its first thread has ended, even while others still run.
  if (/[ZX]/.test(stat[FIELD.state] ?? '') && field('threads') <= 1) return undefined;
  bootId ??= read('/proc/sys/kernel/random/boot_id').trim();
  return {
    pid,
    parent: field('parent'),
    session: field('session'),
    started: `${bootId}:${field('startTicks')}`,
    startTicks: field('startTicks'),
    isInForeground: field('group') === field('foregroundGroup'),
    environment: () => environmentOf(pid),
  };
}

function statOf(pid: number): string[] | null {
  const text = read(`/proc/${pid}/stat`);
  // The name, in brackets, may itself hold spaces and brackets.
  return text === '' ? null : text.slice(text.lastIndexOf(')') + 2).split(' ');
}

function environmentOf(pid: number): string[] | null {
  try {
    const text = readFileSync(`/proc/${pid}/environ`, 'utf8');
    return text === '' ? null : text.split('\0');
  } catch (error) {
    // Another user's process will never be readable, so there is no point in looking again.
    return codeOf(error) === 'EACCES' ? [] : null;
  }
}

/** Empty when the file is gone. */
function read(path: string): string {
  return bestEffort(() => readFileSync(path, 'utf8')) ?? '';
}
