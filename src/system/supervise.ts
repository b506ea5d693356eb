import { messageOf } from '../errors.ts';
import { type Child, startChild } from './child.ts';
import { type Command, retryFalseStart } from './command.ts';
import { follow } from './output/follow.ts';
import { openLog } from './output/log.ts';
import { markCall } from './processes/markers.ts';
import { registerGroup } from './processes/running-groups.ts';
import { processTable } from './processes/table.ts';
import { ProcessTree } from './processes/tree.ts';
import { type Limit, type LimitControl, startTimeLimits } from './time-limits.ts';

type Stream = 'stdout' | 'stderr';

export interface Supervision {
  /** Written to stdin, which is then closed. Without it, stdin is empty. */
  input?: string;
  /** Overwritten with the output of both streams, of which the first and last 5 MB are kept. */
  logFile?: string;
  /** Further logs, each for one stream. */
  streamLogs?: Record<Stream, string>;
  /** Applied to the log and the tails, not to what `onLine` gets. */
  redact?: (text: string) => string;
  signal: AbortSignal;
  /** `0` for none. */
  timeoutMs: number;
  /** `0` for none. */
  idleMs: number;
  /** The signal that asks the process group to stop, before it is killed. The default is SIGTERM. */
  stopSignal?: 'SIGINT' | 'SIGTERM';
  /** Gets each line without its LF. If it throws, the command is ended and `supervise` rejects. */
  onLine?: (line: string, stream: Stream, control: LimitControl) => void;
}

export interface Exit {
  /** `null` when a signal ended it, or it never started. */
  exitCode: number | null;
  endedBy: 'itself' | Limit | 'abort' | 'not-found';
  /** At most the last 64 KiB. */
  stdoutTail: string;
  stderrTail: string;
  durationMs: number;
}

const NEVER_STARTED = { exitCode: null, stdoutTail: '', stderrTail: '', durationMs: 0 };

/** Runs a command that may hang, flood or leave processes behind. When this returns, nothing it started is alive. */
export function supervise(command: Command, supervision: Supervision): Promise<Exit> {
  return retryFalseStart(
    command,
    () => superviseOnce(command, supervision),
    (exit) => exit.stderrTail,
  );
}

async function superviseOnce(command: Command, supervision: Supervision): Promise<Exit> {
  if (supervision.signal.aborted) return { ...NEVER_STARTED, endedBy: 'abort' };
  const began = performance.now();
  const { env, isMarker } = markCall(command.env);
  let child: Child;
  try {
    child = await startChild({ ...command, env }, { input: supervision.input });
  } catch (error) {
    return { ...NEVER_STARTED, endedBy: 'not-found', stderrTail: `${messageOf(error)}\n` };
  }
  const unregister = registerGroup(child.pid);
  const tree = new ProcessTree(processTable.since(child.pid), isMarker, child.pid);
  try {
    const outcome = await watch(child, tree, supervision);
    return { ...outcome, durationMs: Math.round(performance.now() - began) };
  } finally {
    unregister();
  }
}

async function watch(child: Child, tree: ProcessTree, supervision: Supervision) {
  const { signal, stopSignal = 'SIGTERM' } = supervision;
  let endedBy: Exit['endedBy'] | undefined;
  function stop(reason: Exit['endedBy']): void {
    if (endedBy) return;
    endedBy = reason;
    // A descendant that has left the session and cleared its environment can be found only while its parent lives.
    tree.scan();
    child.stop(stopSignal);
  }
  const abort = () => stop('abort');
  const limits = startTimeLimits(supervision, stop);
  const finishOutput = readOutput(child, supervision, limits.control, abort);
  const scans = setInterval(() => tree.scan(), processTable.scanEveryMs);
  signal.addEventListener('abort', abort);
  if (signal.aborted) abort();

  await child.exited;
  endedBy ??= 'itself';
  signal.removeEventListener('abort', abort);
  clearInterval(scans);
  limits.cancel();
  await tree.end();
  const { exitCode = null } = await child.finish();
  return { endedBy, exitCode, ...finishOutput() };
}

/** Returns a function that closes the logs and gives the tails. Call it once the pipes are closed. */
function readOutput(child: Child, supervision: Supervision, control: LimitControl, abort: () => void) {
  const { logFile, streamLogs, onLine, redact = (text: string) => text } = supervision;
  const open = (file: string | undefined) => (file ? [openLog(file, redact)] : []);
  const logs = { both: open(logFile), stdout: open(streamLogs?.stdout), stderr: open(streamLogs?.stderr) };
  let failure: { error: unknown } | undefined;
  const listener = (stream: Stream) => (line: string) => {
    try {
      if (!failure) onLine?.(line, stream, control);
    } catch (error) {
      failure = { error };
      abort();
    }
  };
  const stdout = follow(child.stdout, [...logs.both, ...logs.stdout], onLine && listener('stdout'));
  const stderr = follow(child.stderr, [...logs.both, ...logs.stderr], onLine && listener('stderr'));
  return () => {
    const tails = { stdoutTail: redact(stdout()), stderrTail: redact(stderr()) };
    for (const log of Object.values(logs).flat()) log.close();
    if (failure) throw failure.error;
    return tails;
  };
}
