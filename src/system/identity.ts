import { sendSignal } from './child.ts';
import { processTable } from './processes/table.ts';

/** Names one process for good: `started` differs after a reboot, and when the pid is reused. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

/** Where start times cannot be read, as on Windows, the pid alone has to do. */
const UNKNOWN = 'unknown';
let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= { pid: process.pid, started: processTable.find(process.pid)?.started ?? UNKNOWN };
  return own;
}

/** A suspended process is alive; a zombie is not. */
export function isAlive({ pid, started }: ProcessIdentity): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  return started === UNKNOWN ? sendSignal(pid, 0) : processTable.find(pid)?.started === started;
}
