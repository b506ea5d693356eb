import { bestEffort } from '../../errors.ts';
import { procTable } from './proc.ts';
import { psTable } from './ps.ts';

/** A live process. A zombie has no entry. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session, or its process group where that is unknown. Only descendants of the leader are in either. */
  session: number;
  /** Its start time, which tells it from any other process that has had, or will have, the same pid. */
  started: string;
  /** Its process group is the foreground job of its terminal. */
  isInForeground: boolean;
  /** Its `NAME=value` pairs; `null` when there seem to be none, as happens while it starts a program or exits. */
  environment(): string[] | null;
}

export interface ProcessTable {
  find(pid: number): ProcessEntry | undefined;
  all(): ProcessEntry[];
  /** Given a child that has just started, a version of `all` that may leave out the processes that are older. */
  since(pid: number): () => ProcessEntry[];
  /** How often the processes are listed while a command runs. */
  scanEveryMs: number;
}

export const processTable: ProcessTable = process.platform === 'linux' ? procTable : psTable;

/** Whether the signal could be sent. A negative `pid` names a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  return bestEffort(() => process.kill(pid, signal)) ?? false;
}
