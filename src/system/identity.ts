import { codeOf } from '../errors.ts';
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
  // In an engine's own sandbox on macOS no process can be listed, not even this one. The pid is then all there is.
  if (entry === undefined) return ownIdentity().started === '' && hasProcess(pid);
  return entry.started === started;
}

function hasProcess(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
