import { execaSync } from 'execa';
import type { ProcessEntry, ProcessTable } from './table.ts';

const COLUMNS = ['pid=', 'ppid=', 'pgid=', 'tpgid=', 'stat=', 'lstart=', 'command='].flatMap((name) => ['-o', name]);
/** A zombie, whose state begins with Z, does not match. */
const ROW = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +[^Z ]\S* +(\w+ +\w+ +\d+ +[\d:]+ +\d+) +(.*)$/gm;

/** The processes of macOS and the BSDs, as read from `ps`. */
export const psTable: ProcessTable = {
  find: (pid) => ps('eww', '-p', String(pid))[0],
  all: () => ps('axeww'),
  since: () => () => ps('axeww'),
  scanEveryMs: 10_000,
};

function ps(...selection: string[]): ProcessEntry[] {
  const { stdout } = execaSync('/bin/ps', [...selection, ...COLUMNS], {
    // A start time must read the same whoever asks, in any language and time zone.
    env: { LC_ALL: 'C', TZ: 'UTC' },
    extendEnv: false,
    cwd: '/',
    reject: false,
  });
  return [...(stdout ?? '').matchAll(ROW)].map(
    ([, pid, parent, group, foregroundGroup, started = '', commandAndEnvironment = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      session: Number(group),
      started,
      isInForeground: group === foregroundGroup,
      environment: () => commandAndEnvironment.split(' '),
    }),
  );
}
