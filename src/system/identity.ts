import { processTable } from './processes/table.ts';

/** Names exactly one process, unlike a pid: `started` differs after a reboot, and when the pid is reused. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= { pid: process.pid, started: processTable.find(process.pid)?.started ?? '' };
  return own;
}

/** A suspended process is alive; a zombie is not. */
export function isAlive({ pid, started }: ProcessIdentity): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  const entry = processTable.find(pid);
  return entry !== undefined && entry.started === started;
}
