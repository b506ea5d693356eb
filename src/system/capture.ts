import { execaSync } from 'execa';
import { messageOf } from '../errors.ts';
import { type Child, exitStatus, NOT_FOUND, optionsFor, startChild } from './child.ts';
import { type Command, retryFalseStart } from './command.ts';
import { Tail } from './output/tail.ts';
import { awakeTimer } from './time-limits.ts';

export interface Captured {
  exitCode: number;
  stdout: string;
  /** At most the last 64 KiB, since a git hook can flood it. */
  stderr: string;
}

interface CaptureOptions {
  input?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

const STDERR_BYTES = 64 * 1024;
const STOPPED = exitStatus({ signal: 'SIGTERM' });

/**
 * Runs a short command and collects its output. It never throws: a program that cannot start gives 127, and one
 * ended by the timeout or the signal gives 143. What it leaves running, such as a git hook's daemon, is left alone.
 */
export function capture(command: Command, options: CaptureOptions = {}): Promise<Captured> {
  return retryFalseStart(
    command,
    () => captureOnce(command, options),
    ({ stderr }) => stderr,
  );
}

async function captureOnce(command: Command, { input, timeoutMs, signal }: CaptureOptions): Promise<Captured> {
  if (signal?.aborted) return { exitCode: STOPPED, stdout: '', stderr: '' };
  let child: Child;
  try {
    child = await startChild(command, { input, buffersStdout: true });
  } catch (error) {
    return { exitCode: NOT_FOUND, stdout: '', stderr: `${messageOf(error)}\n` };
  }
  const stderr = new Tail(STDERR_BYTES);
  child.stderr.on('data', (chunk: Buffer) => stderr.write(chunk));

  let stopped = false;
  const stop = () => {
    stopped = true;
    child.stop('SIGTERM');
  };
  const timer = awakeTimer(stop);
  timer.set(timeoutMs || null);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  await child.exited;
  timer.set(null);
  signal?.removeEventListener('abort', stop);
  const result = await child.finish();
  const exitCode = stopped ? STOPPED : exitStatus(result);
  return { exitCode, stdout: result.stdout, stderr: stderr.read().kept.toString() };
}

/** The stdout of a short command, for a caller that cannot await it. Empty if the program cannot start. */
export function stdoutSync(command: Command): string {
  return execaSync(command.file, command.args, optionsFor(command)).stdout ?? '';
}
