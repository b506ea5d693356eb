import { type ChildProcess, type ChildProcessByStdio, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { bestEffort } from '../errors.ts';
import type { Command } from './command.ts';
import { processTable } from './processes/table.ts';
import { withStderrPipe } from './stderr-pipe.ts';

export type Child = ChildProcessByStdio<Writable | null, Readable, Readable>;

export const NOT_FOUND = 127;
const WINDOWS = process.platform === 'win32';
const DRAIN_MS = 50;
/** Time for an engine to say what it has used, and for git to remove its lock files. */
const STOP_GRACE_MS = 2000;

/** Leaves the environment, the output and the meaning of an exit code to the caller. */
export const RAW_EXECA = { extendEnv: false, buffer: false, reject: false } as const;

/** Spawn options for a session of the child's own, which neither the terminal's signals nor its keyboard reach. */
export function ownSession({ cwd, env }: Command) {
  return { cwd, env, detached: !WINDOWS, windowsHide: true };
}

/**
 * Starts a command in a session of its own, with `input` or nothing on its stdin, and rejects if it cannot.
 * Only Windows needs execa for that, to start npm's `.cmd` launchers. Elsewhere it would double the cost of a start.
 */
export async function startChild(command: Command, input: string | undefined): Promise<{ child: Child }> {
  const { file, args } = command;
  const stdin = input === undefined ? 'ignore' : 'pipe';
  const child: ChildProcess = WINDOWS
    ? (await import('execa')).execa(file, args, { ...ownSession(command), ...RAW_EXECA, stdin })
    : withStderrPipe((stderr) => spawn(file, args, { ...ownSession(command), stdio: [stdin, 'pipe', stderr] }));
  await once(child, 'spawn');
  // A program may exit without reading its input.
  child.stdin?.on('error', () => {}).end(input);
  // Wrapped, as execa's child is a promise too.
  return { child: child as Child };
}

/** A shell's way to put an ending in one number. */
export function exitStatus(code: number | null | undefined, signal: NodeJS.Signals | null | undefined): number {
  return code ?? (signal ? 128 + constants.signals[signal] : NOT_FOUND);
}

export function exitOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve) => child.once('exit', () => resolve()));
}

/** Whether the signal could be sent. A negative `pid` names a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  return bestEffort(() => process.kill(pid, signal)) ?? false;
}

/** Signals a running child's process group, then kills it if the child outlasts the grace. */
export function stopChild(child: ChildProcess, { isWrapper }: Command, signal: NodeJS.Signals): void {
  const { pid } = child;
  // Once the child has been reaped, its id may be another's.
  if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  // A wrapper would die of the signal, and seem to have ended the command while that was still winding up.
  const wrapped = isWrapper ? processTable.all().filter((entry) => entry.session === pid && entry.pid !== pid) : [];
  if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  else if (wrapped.length === 0) sendSignal(-pid, signal);
  for (const entry of wrapped) sendSignal(entry.pid, signal);
  void within(STOP_GRACE_MS, exitOf(child), () => sendSignal(-pid, 'SIGKILL'));
}

/** Reads what an exited child left in its pipes, and closes them even if another process still holds them. */
export async function drain(child: ChildProcess): Promise<void> {
  const open = [child.stdout, child.stderr].flatMap((pipe) => (pipe && !pipe.closed ? [pipe] : []));
  const closed = Promise.all(open.map((pipe) => new Promise((resolve) => pipe.once('close', resolve))));
  // An immediate runs after the event loop has read the pipes, however late the timer fired.
  await within(DRAIN_MS, closed, () => setImmediate(() => open.forEach((pipe) => pipe.destroy())));
  child.stdin?.destroy();
}

async function within(ms: number, done: Promise<unknown>, force: () => void): Promise<void> {
  const timer = setTimeout(force, ms);
  await done;
  clearTimeout(timer);
}
