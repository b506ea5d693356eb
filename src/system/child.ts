import { type ChildProcess, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import type { Command } from './command.ts';

export const NOT_FOUND = 127;
const WINDOWS = process.platform === 'win32';
const DRAIN_MS = 50;

/** Leaves the environment, the output and the meaning of an exit code to the caller. */
export const RAW_EXECA = { extendEnv: false, buffer: false, reject: false } as const;

/** Spawn options for a session of the child's own, which neither the terminal's signals nor its keyboard reach. */
export function ownSession({ cwd, env }: Command) {
  return { cwd, env, detached: !WINDOWS, windowsHide: true };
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
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Signals a running child's process group, then kills it if the child outlasts the grace. Resolves on its exit. */
export async function stopGroup(child: ChildProcess, signal: NodeJS.Signals, graceMs: number): Promise<void> {
  const { pid } = child;
  // Once the child has been reaped, its id may be another's.
  if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  else sendSignal(-pid, signal);
  await within(graceMs, exitOf(child), () => sendSignal(-pid, 'SIGKILL'));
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
