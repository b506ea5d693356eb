import { spawnSync } from 'node:child_process';
import type { ProcessEntry, ProcessTable } from './entry.ts';

const COLUMNS = ['pid=', 'ppid=', 'pgid=', 'stat=', 'lstart=', 'command='].flatMap((column) => ['-o', column]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w+ +\w+ +\d+ +[\d:]+ +\d+) +(.*)$/gm;

/** The processes of macOS and the BSDs. */
export const psTable: ProcessTable = {
  find: (pid) => ps('eww', '-p', String(pid))[0],
  all: () => ps('axeww'),
  since: () => () => ps('axeww'),
  surveyMs: 10_000,
};

function ps(...selection: string[]): ProcessEntry[] {
  // A start time must read the same whoever asks, in any language and time zone.
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = spawnSync('/bin/ps', [...selection, ...COLUMNS], { env, encoding: 'utf8', maxBuffer: Infinity });
  return [...(stdout ?? '').matchAll(ROW)].map(([, pid, parent, group, started = '', commandAndEnvironment = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    started,
    environment: () => commandAndEnvironment.split(' '),
  }));
}
