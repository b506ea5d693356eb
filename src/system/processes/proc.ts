import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { bestEffort, codeOf } from '../../errors.ts';
import type { ProcessEntry, ProcessTable } from './entry.ts';

/** Places in /proc/PID/stat, counted from the field after the program's name. */
const FIELD = { state: 0, parent: 1, session: 3, flags: 6, threads: 17, startTicks: 19, exitSignal: 35 };
const KERNEL_THREAD = 0x200000;
/** Up to this many new pids, trying each is cheaper than reading every process. */
const FEW_PIDS = 1000;
const LISTING_ROUNDS = 3;

const scratch = Buffer.allocUnsafe(2048);
let bootId: string | undefined;

/** Linux's processes. */
export const procTable: ProcessTable = {
  find: (pid) => entryOf(pid, 0) ?? undefined,
  all: () => list(allPids, 0),
  since(pid) {
    const startTicks = Number(statOf(pid)?.[FIELD.startTicks] ?? 0);
    const forksBefore = forkCount();
    return () => list(() => pidsFrom(pid, forksBefore), startTicks);
  },
  surveyMs: 1000,
};

/** A process that went away under the listing may have forked first, as daemons do, so the pids are read again. */
function list(pids: () => number[], minStartTicks: number): ProcessEntry[] {
  const seen = new Map<number, ProcessEntry | null | undefined>();
  for (let round = 0; round < LISTING_ROUNDS; round++) {
    const fresh = pids().filter((pid) => !seen.has(pid));
    for (const pid of fresh) seen.set(pid, entryOf(pid, minStartTicks));
    if (!fresh.some((pid) => seen.get(pid) === null)) break;
  }
  return [...seen.values()].flatMap((entry) => entry ?? []);
}

function allPids(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}

/** Pids are handed out in order, and the count of forks shows that they have not come full circle. */
function pidsFrom(first: number, forksBefore: number): number[] {
  const count = Number(readShort('/proc/sys/kernel/ns_last_pid')) - first + 1;
  const few = count > 0 && count <= FEW_PIDS && forkCount() - forksBefore <= FEW_PIDS;
  return few ? Array.from({ length: count }, (_, index) => first + index) : allPids();
}

function forkCount(): number {
  return Number(bestEffort(() => /^processes (\d+)/m.exec(readFileSync('/proc/stat', 'utf8')))?.[1]);
}

/** `null` for a process that is gone, `undefined` for a thread or one that is too old. */
function entryOf(pid: number, minStartTicks: number): ProcessEntry | null | undefined {
  const stat = statOf(pid);
  if (!stat) return null;
  const field = (name: keyof typeof FIELD) => Number(stat[FIELD[name]]);
  if (field('startTicks') < minStartTicks || field('exitSignal') < 0 || field('flags') & KERNEL_THREAD)
    return undefined;
  // A process shows as a zombie as soon as its first thread has ended.
  if (/[ZX]/.test(stat[FIELD.state] ?? '') && field('threads') <= 1) return null;
  bootId ??= readShort('/proc/sys/kernel/random/boot_id').trim();
  return {
    pid,
    parent: field('parent'),
    session: field('session'),
    started: `${bootId}:${field('startTicks')}`,
    environment: () => environmentOf(pid),
  };
}

function statOf(pid: number): string[] | null {
  const text = readShort(`/proc/${pid}/stat`);
  // The name, in brackets, may itself hold spaces and brackets.
  return text === '' ? null : text.slice(text.lastIndexOf(')') + 2).split(' ');
}

function environmentOf(pid: number): string[] | null {
  try {
    const text = readFileSync(`/proc/${pid}/environ`, 'utf8');
    return text === '' ? null : text.split('\0');
  } catch (error) {
    return codeOf(error) === 'EACCES' ? [] : null;
  }
}

/** Empty when the file is gone. Most pids that are tried are, and asking first is far cheaper than an exception. */
function readShort(path: string): string {
  if (!existsSync(path)) return '';
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return scratch.toString('latin1', 0, readSync(file, scratch));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
