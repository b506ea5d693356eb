import { stripVTControlCharacters } from 'node:util';
import { durationText } from '../formats/wording.ts';
import type { Check } from '../kernel/check.ts';
import type { Command, Environment } from '../system/command.ts';
import { type Exit, supervise } from '../system/supervise.ts';
import { summarize, UsefulOutput } from './excerpt.ts';
import { countIn } from './results/count.ts';
import { asGoText } from './results/go.ts';
import type { TestReading } from './results/index.ts';
import type { TestNames } from './results/report.ts';

export interface CheckRun {
  passed: boolean;
  /** `null` if it did not end by itself. */
  exitCode: number | null;
  durationMs: number;
  /** One short line: the first useful error. Empty for a pass. */
  summary: string;
  /** The useful part of the output, without colours and in at most 4,000 characters. */
  excerpt: string;
  /** Given on `readTests`, when the results are complete and explain the exit status. */
  tests: TestNames | null;
  testCount: number | null;
}

interface CheckOptions {
  cwd: string;
  env: Environment;
  logFile: string;
  redact: (text: string) => string;
  signal: AbortSignal;
  /** Puts the command in the sandbox, where temporary folders stay writable. */
  wrap: (command: Command) => Command;
  readTests: boolean;
  /** Gets each line of the output, without colours. */
  onLine?: (line: string) => void;
}

/** Runs a check once, through the shell. */
export async function runCheck(check: Check, options: CheckOptions): Promise<CheckRun> {
  if (!options.readTests) return observe(check, options, null);
  const { TestReading } = await import('./results/index.ts');
  const reading = new TestReading(check, options.cwd, options.env);
  try {
    return await observe({ ...check, run: reading.run }, { ...options, env: reading.env }, reading);
  } finally {
    reading.close();
  }
}

async function observe(check: Check, options: CheckOptions, reading: TestReading | null): Promise<CheckRun> {
  const { cwd, env, logFile, redact, signal, wrap } = options;
  const output = new UsefulOutput();
  let testCount: number | null = null;
  function onLine(raw: string): void {
    const line = asShown(raw);
    reading?.read(line);
    const text = asGoText(line);
    if (text === null) return;
    output.add(text);
    options.onLine?.(text);
    const count = countIn(text);
    if (count !== null) testCount = (testCount ?? 0) + count;
  }
  // One pipe for both streams keeps their lines in the order in which they were written. Only stderr's can be
  // opened by name, as /dev/stdout then can too.
  const command = wrap({
    file: '/bin/sh',
    args: ['-c', `exec >&2; ${check.run}`],
    cwd,
    env: { ...env, CI: 'true' },
  });
  const exit = await supervise(command, { logFile, redact, signal, timeoutMs: check.timeoutMs, idleMs: 0, onLine });
  const exitCode = exit.endedBy === 'itself' ? exit.exitCode : null;
  const tidy = (line: string) => redact(line).replaceAll(`file://${cwd}/`, '').replaceAll(`${cwd}/`, '');
  // Each line is redacted before it is cut, but a private key can be recognised only in the whole.
  const excerpt = redact(output.text(tidy));
  return {
    passed: exitCode === 0,
    exitCode,
    durationMs: exit.durationMs,
    summary: exitCode === 0 ? '' : describeFailure(exit, check, excerpt),
    excerpt,
    tests: reading && exitCode !== null ? await reading.finish(exitCode, redact) : null,
    testCount,
  };
}

/** A line as a terminal would leave it: without colours, and with only the last state of a progress bar. */
function asShown(line: string): string {
  if (!/[^\P{Cc}\t]/u.test(line)) return line;
  const plain = stripVTControlCharacters(line).trimEnd();
  return plain.slice(plain.lastIndexOf('\r') + 1).replace(/[^\P{Cc}\t]/gu, '');
}

function describeFailure({ endedBy, exitCode, stderrTail }: Exit, check: Check, excerpt: string): string {
  if (endedBy === 'timeout') return `timed out after ${durationText(check.timeoutMs)}`;
  if (endedBy === 'abort') return 'interrupted';
  if (endedBy === 'not-found') return `could not start: ${stderrTail.trim()}`;
  return summarize(excerpt) ?? (exitCode === null ? 'ended by a signal' : `exited with code ${exitCode}`);
}
