import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { messageOf } from '../errors.ts';
import { awakeTimer } from './awake-timer.ts';
import { drain, exitOf, exitStatus, NOT_FOUND, ownSession, RAW_EXECA, stopGroup } from './child.ts';
import type { Command } from './command.ts';
import { Tail } from './output/tail.ts';
import { withStderrPipe } from './stderr-pipe.ts';

export interface Captured {
  exitCode: number;
  stdout: string;
  /** At most the last 64 KiB, since a git hook can flood it. */
  stderr: string;
}

/** Time for git to remove its lock files. */
const STOP_GRACE_MS = 2000;
const STDERR_BYTES = 64 * 1024;
const STOPPED = exitStatus(null, 'SIGTERM');

/**
 * Runs a short command and collects its output. It never throws: a program that cannot start gives 127, and one
 * ended by the timeout or the signal gives 143. What it leaves running, such as a git hook's daemon, is left alone.
 */
export async function capture(
  command: Command,
  { input, timeoutMs, signal }: { input?: string; timeoutMs?: number; signal?: AbortSignal } = {},
): Promise<Captured> {
  if (signal?.aborted) return { exitCode: STOPPED, stdout: '', stderr: '' };
  let child: ChildProcess;
  try {
    ({ child } = await start(command));
  } catch (error) {
    return { exitCode: NOT_FOUND, stdout: '', stderr: `${messageOf(error)}\n` };
  }
  const stdout = collect(child.stdout);
  const stderr = new Tail(STDERR_BYTES);
  child.stderr?.on('data', (chunk: Buffer) => stderr.write(chunk));
  // A program may exit without reading its input.
  child.stdin?.on('error', () => {}).end(input);

  let stopped = false;
  const stop = () => {
    stopped = true;
    void stopGroup(child, 'SIGTERM', STOP_GRACE_MS);
  };
  const timer = awakeTimer(stop);
  timer.set(timeoutMs || null);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  await exitOf(child);
  timer.set(null);
  signal?.removeEventListener('abort', stop);
  await drain(child);
  const exitCode = stopped ? STOPPED : exitStatus(child.exitCode, child.signalCode);
  return { exitCode, stdout: stdout(), stderr: stderr.read().kept.toString() };
}

/**
 * execa adds about 1 ms to a 1.4 ms spawn, several times for each task, and takes longer to load than `status` takes
 * to run. So it is used here only on Windows, where it knows how to start npm's `.cmd` launchers.
 */
async function start(command: Command): Promise<{ child: ChildProcess }> {
  const { file, args } = command;
  const child =
    process.platform === 'win32'
      ? (await import('execa')).execa(file, args, { ...ownSession(command), ...RAW_EXECA })
      : withStderrPipe((stderr) => spawn(file, args, { ...ownSession(command), stdio: ['pipe', 'pipe', stderr] }));
  await once(child, 'spawn');
  return { child };
}

function collect(pipe: Readable | null): () => string {
  const chunks: Buffer[] = [];
  pipe?.on('data', (chunk: Buffer) => chunks.push(chunk));
  return () => Buffer.concat(chunks).toString();
}
