import { sep } from 'node:path';
import type { AgentResult, EngineFailure, Usage } from '../kernel/agent.ts';
import type { Command } from '../system/command.ts';
import { supervise } from '../system/process.ts';
import { findProgram } from '../system/which.ts';
import { CallUsage } from './call-usage.ts';
import { commandTimeout } from './command-timeout.ts';
import type { Decoder } from './decoder.ts';
import type { Call, Engine } from './engine.ts';
import { Pacer } from './pacer.ts';
import { plainPrompt } from './plain-prompt.ts';
import { usesUp } from './usage.ts';
import { failureOf, notInstalled, OUT_OF_BUDGET, tailOf, withFix } from './verdict.ts';

interface RunOptions {
  prompt: string;
  logFile: string;
  redact: (text: string) => string;
  /** `0` for none. */
  timeoutMs: number;
  /** `0` for none. */
  idleMs: number;
  signal: AbortSignal;
  wrap: (command: Command) => Promise<Command>;
  onActivity(text: string): void;
  onUsage(soFar: Usage): void;
}

const LONGEST_LABEL = 200;
const UNKNOWN_USAGE = { costUsd: null, tokens: null };

/** One call to an engine. However it ends, that is told in the result. */
export async function runEngine(engine: Engine, call: Call, options: RunOptions): Promise<AgentResult> {
  const file = findProgram(engine.program, call.env);
  if (file === null || usesUp(UNKNOWN_USAGE, call.remaining)) {
    return { failure: file ? OUT_OF_BUDGET : notInstalled(engine), text: '', usage: UNKNOWN_USAGE, denied: [] };
  }
  const tidy = engine.prepare?.(call);
  const { args, env } = engine.invocation(call);
  const command = await options.wrap({ file, args, cwd: call.cwd, env: { ...call.env, ...env } });
  const decoder = engine.decoder();
  const { exit, stop, usage } = await follow(engine, call, command, decoder, options).finally(tidy);
  const failure = failureOf(engine, decoder, exit, stop, options);
  const unreadText = decoder.understood ? '' : tailOf(exit.stdoutTail);
  return {
    failure: failure && withFix(engine, { ...failure, message: options.redact(failure.message) }),
    text: options.redact(decoder.text ?? unreadText),
    usage,
    denied: [...decoder.denied].map((what) => label(what, call, options)),
  };
}

async function follow(engine: Engine, call: Call, command: Command, decoder: Decoder, options: RunOptions) {
  const early = new AbortController();
  let stop: EngineFailure | undefined;
  const stopFor = (reason: EngineFailure) => {
    stop ??= reason;
    early.abort();
  };
  const spent = new CallUsage(engine, call, decoder, options.signal, (usage) => options.onUsage(usage));
  const checkBudget = () => {
    if (usesUp(spent.read(), call.remaining) && !decoder.finished) stopFor(OUT_OF_BUDGET);
  };
  const pacer = new Pacer(options.idleMs, commandTimeout(call));
  const exit = await supervise(command, {
    input: plainPrompt(options.prompt),
    logFile: options.logFile,
    redact: options.redact,
    timeoutMs: options.timeoutMs,
    idleMs: options.idleMs,
    signal: AbortSignal.any([options.signal, early.signal]),
    stopSignal: engine.stopSignal,
    onLine(line, stream, control) {
      const reading = decoder.read(line, stream);
      pacer.take(reading, control, decoder.finished);
      if (reading.activity) options.onActivity(label(reading.activity, call, options));
      if (reading.hopeless && decoder.failure) stopFor(decoder.failure);
      if (reading.subagentEnded) void spent.fetchSubagent(reading.subagentEnded).then(checkBudget);
      checkBudget();
    },
  }).finally(() => pacer.stop());
  return { exit, stop, usage: await spent.settle() };
}

/** One short line, with paths as the user knows them. Secrets go first, so that no cut leaves half of one. */
function label(text: string, call: Call, { redact }: RunOptions): string {
  const line = redact(text).replaceAll(call.cwd + sep, '');
  return line
    .slice(0, LONGEST_LABEL)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}
