import { spawnSync } from 'node:child_process';
import { messageOf } from '../errors.ts';
import { awakeTimer } from './awake-timer.ts';
import { type Child, drain, exitOf, exitStatus, NOT_FOUND, startChild, stopChild } from './child.ts';
import type { Command } from './command.ts';
import { Tail } from './output/tail.ts';

export interface Captured {
  exitCode: number;
  stdout: string;
  /** At most the last 64 KiB, since a git hook can flood it. */
  stderr: string;
}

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
  let child: Child;
  try {
    ({ child } = await startChild(command, input));
  } catch (error) {
    return { exitCode: NOT_FOUND, stdout: '', stderr: `${messageOf(error)}\n` };
  }
  const stdout: Buffer[] = [];
  const stderr = new Tail(STDERR_BYTES);
  child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.write(chunk));

  let stopped = false;
  const stop = () => {
    stopped = true;
    stopChild(child, command, 'SIGTERM');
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
  return { exitCode, stdout: Buffer.concat(stdout).toString(), stderr: stderr.read().kept.toString() };
}

/** For a caller that cannot wait. */
export const outputNow = ({ file, args, cwd, env }: Command) => String(spawnSync(file, args, { cwd, env }).stdout);
