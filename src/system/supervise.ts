import { messageOf } from '../errors.ts';
import { type Child, drain, exitOf, startChild, stopChild } from './child.ts';
import type { Command } from './command.ts';
import { follow } from './output/follow.ts';
import { type Log, openLog } from './output/log.ts';
import { Family } from './processes/family.ts';
import { markCall } from './processes/markers.ts';
import { announceGroup } from './processes/running-groups.ts';
import { processTable } from './processes/table.ts';
import { type Limit, type LineControl, startTimeLimits } from './time-limits.ts';

type Stream = 'stdout' | 'stderr';

export interface Supervision {
  /** Stdin is closed after it, and empty without it. */
  input?: string;
  /** Replaced by both streams' output, of which the first and last 5 MB are kept. */
  logFile?: string;
  /** The same for each stream by itself. */
  streamLogs?: Record<Stream, string>;
  /** Applied to the log and the tails, not to what `onLine` gets. */
  redact?: (text: string) => string;
  signal: AbortSignal;
  /** `0` for none. */
  timeoutMs: number;
  /** `0` for none. */
  idleMs: number;
  /** What first asks the process group to stop; SIGTERM unless given. */
  stopSignal?: 'SIGINT' | 'SIGTERM';
  /** Gets each line without its LF. If it throws, the command is ended and `supervise` rejects. */
  onLine?: (line: string, stream: Stream, control: LineControl) => void;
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
export async function supervise(command: Command, supervision: Supervision): Promise<Exit> {
  if (supervision.signal.aborted) return { ...NEVER_STARTED, endedBy: 'abort' };
  const began = performance.now();
  const { env, isMarker } = markCall(command.env);
  let child: Child;
  try {
    ({ child } = await startChild({ ...command, env }, supervision.input));
  } catch (error) {
    return { ...NEVER_STARTED, endedBy: 'not-found', stderrTail: `${messageOf(error)}\n` };
  }
  const pid = Number(child.pid);
  const withdrawGroup = announceGroup(pid);
  const family = new Family(processTable.since(pid), isMarker, pid);
  try {
    const outcome = await watch(command, child, family, supervision);
    return { ...outcome, exitCode: child.exitCode, durationMs: Math.round(performance.now() - began) };
  } finally {
    withdrawGroup();
  }
}

async function watch(command: Command, child: Child, family: Family, supervision: Supervision) {
  const { signal, stopSignal = 'SIGTERM' } = supervision;
  let endedBy: Exit['endedBy'] | undefined;
  function stop(reason: Exit['endedBy']): void {
    if (endedBy) return;
    endedBy = reason;
    // Children that have left the session and cleared their environment can be told only while their parent lives.
    family.survey();
    stopChild(child, command, stopSignal);
  }
  const abort = () => stop('abort');
  const limits = startTimeLimits(supervision, stop);
  const finishOutput = readOutput(child, supervision, limits.control, abort);
  const surveys = setInterval(() => family.survey(), processTable.surveyMs);
  signal.addEventListener('abort', abort);
  if (signal.aborted) abort();

  await exitOf(child);
  endedBy ??= 'itself';
  signal.removeEventListener('abort', abort);
  clearInterval(surveys);
  limits.cancel();
  await family.end();
  await drain(child);
  return { endedBy, ...finishOutput() };
}

function readOutput(child: Child, supervision: Supervision, control: LineControl, abort: () => void) {
  const { logFile, streamLogs, onLine, redact = (text: string) => text } = supervision;
  const logs = [logFile, streamLogs?.stdout, streamLogs?.stderr].map((file) => file && openLog(file, redact));
  const [log, stdoutLog, stderrLog] = logs;
  const alsoTo = (own: Log | '' | undefined) => ({
    write(block: Buffer) {
      for (const each of [log, own]) if (each) each.write(block);
    },
  });
  let failure: { error: unknown } | undefined;
  const listener = (stream: Stream) => (line: string) => {
    try {
      if (!failure) onLine?.(line, stream, control);
    } catch (error) {
      failure = { error };
      abort();
    }
  };
  const stdout = follow(child.stdout, alsoTo(stdoutLog), onLine && listener('stdout'));
  const stderr = follow(child.stderr, alsoTo(stderrLog), onLine && listener('stderr'));
  return () => {
    const tails = { stdoutTail: redact(stdout()), stderrTail: redact(stderr()) };
    for (const each of logs) if (each) each.close();
    if (failure) throw failure.error;
    return tails;
  };
}
