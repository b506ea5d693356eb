// Starts a child process through execa, in a session of its own. execa's time limit and cancellation are not used:
// they signal only the child, and then wait for as long as any grandchild holds its pipes.

import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { execa, type ResultPromise } from 'execa';
import type { Command } from './command.ts';
import { processTable, sendSignal } from './processes/table.ts';
import { openStderrPipe } from './stderr-pipe.ts';

export const NOT_FOUND = 127;
const DRAIN_MS = 50;
/** Time for an engine to say what it has used, and for git to remove its lock files. */
const STOP_GRACE_MS = 2000;

export interface Child {
  pid: number;
  stdout: Readable;
  stderr: Readable;
  /** Resolves when the process itself has exited, even if its descendants still hold the pipes. */
  exited: Promise<void>;
  /** Signals its process group, and kills the group if the process has not exited after a grace period. */
  stop(signal: NodeJS.Signals): void;
  /** Call after the exit. Reads what is left in the pipes, and closes them even if another process holds them. */
  finish(): Promise<{ exitCode?: number; signal?: NodeJS.Signals; stdout: string }>;
}

/** execa's options for any command: nothing of this process's environment is added, and a failure is only a result. */
export function optionsFor({ cwd, env }: Command) {
  return { cwd, env, extendEnv: false, reject: false, stripFinalNewline: false } as const;
}

/**
 * Starts a command with `input`, or nothing, on its stdin, and rejects if it cannot start. In its own session, the
 * terminal's signals and keyboard do not reach it. `finish()` gives its stdout only with `buffersStdout`.
 */
export async function startChild(
  command: Command,
  { input, buffersStdout = false }: { input?: string; buffersStdout?: boolean },
): Promise<Child> {
  const pipe = openStderrPipe();
  let subprocess;
  try {
    subprocess = execa(command.file, command.args, {
      ...optionsFor(command),
      detached: true,
      ...(input === undefined ? { stdin: 'ignore' } : { input }),
      // execa takes any file descriptor, but its types list only the first few.
      stderr: pipe ? (pipe.writeEnd as 3) : 'pipe',
      buffer: { stdout: buffersStdout, stderr: false },
      maxBuffer: Number.POSITIVE_INFINITY,
    });
  } finally {
    pipe?.closeWriteEnd();
  }
  const pid = await pidOf(subprocess);
  const { stdout } = subprocess;
  const stderr = pipe?.reader ?? (subprocess.stderr as Readable);
  const exited = new Promise<void>((resolve) => subprocess.once('exit', () => resolve()));
  return {
    pid,
    stdout,
    stderr,
    exited,
    stop(signal) {
      // Once the child has been reaped, its pid may belong to another process.
      if (subprocess.exitCode !== null || subprocess.signalCode !== null) return;
      for (const target of signalTargets(command, pid)) sendSignal(target, signal);
      void forceAfter(STOP_GRACE_MS, exited, () => sendSignal(-pid, 'SIGKILL'));
    },
    async finish() {
      await drain([stdout, stderr]);
      const result = await subprocess;
      return { exitCode: result.exitCode, signal: result.signal, stdout: result.stdout ?? '' };
    },
  };
}

/** Rejects with the system's own error if the program could not be started. */
export async function pidOf(subprocess: Pick<ResultPromise, 'pid'> & Promise<{ cause?: unknown }>): Promise<number> {
  if (subprocess.pid === undefined) throw (await subprocess).cause;
  return subprocess.pid;
}

/** How a process ended, as the one number that a shell would give. */
export function exitStatus({ exitCode, signal }: { exitCode?: number; signal?: NodeJS.Signals }): number {
  return exitCode ?? (signal ? 128 + constants.signals[signal] : NOT_FOUND);
}

/**
 * The whole process group or, under a wrapper, every process but the wrapper. It would die of the signal at once,
 * and the command would seem to have ended while it was still cleaning up.
 */
function signalTargets({ isWrapper }: Command, pid: number): number[] {
  const wrapped = isWrapper ? processTable.all().filter((entry) => entry.session === pid && entry.pid !== pid) : [];
  return wrapped.length > 0 ? wrapped.map((entry) => entry.pid) : [-pid];
}

function drain(pipes: Readable[]): Promise<void> {
  const open = pipes.filter((pipe) => !pipe.closed);
  const closed = Promise.all(open.map((pipe) => new Promise((resolve) => pipe.once('close', resolve))));
  // An immediate runs after the event loop has read the pipes, however late the timer fired.
  return forceAfter(DRAIN_MS, closed, () => setImmediate(() => open.forEach((pipe) => pipe.destroy())));
}

/** Waits for `done`, and calls `force` if that takes longer than `ms`. */
async function forceAfter(ms: number, done: Promise<unknown>, force: () => void): Promise<void> {
  const timer = setTimeout(force, ms);
  await done;
  clearTimeout(timer);
}
