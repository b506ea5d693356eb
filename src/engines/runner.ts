import { rmSync, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import { oneLine } from '../formats/text.ts';
import type { AgentResult, EngineFailure, Usage } from '../kernel/agent.ts';
import type { Command } from '../system/command.ts';
import { type Supervision, supervise } from '../system/supervise.ts';
import { commandTimeout, plainPrompt } from './call.ts';
import { CallUsage } from './call-usage.ts';
import type { Decoder } from './decoder.ts';
import type { Call, Engine } from './engine.ts';
import { notInstalled, OUT_OF_BUDGET, PROMPT_TOO_LONG, tailOf, whyCallFailed, withFix } from './failures.ts';
import { ProgressTracker } from './progress.ts';
import { locate } from './query.ts';
import { exhausts, UNKNOWN_USAGE } from './usage.ts';
import { inspectInstallation } from './version.ts';

interface RunOptions extends Required<Pick<Supervision, 'logFile' | 'redact' | 'timeoutMs' | 'idleMs' | 'signal'>> {
  prompt: string;
  wrap: (command: Command) => Promise<Command>;
  onActivity(text: string): void;
  onUsage(soFar: Usage): void;
}

const MAX_LABEL_LENGTH = 200;

/** Makes one call to an engine. A failure of the call is part of the result, and is not thrown. */
export async function runEngine(engine: Engine, call: Call, options: RunOptions): Promise<AgentResult> {
  const file = locate(engine.program, call);
  if (file === null || exhausts(UNKNOWN_USAGE, call.remaining)) {
    return { failure: file ? OUT_OF_BUDGET : notInstalled(engine), text: '', usage: UNKNOWN_USAGE, denied: [] };
  }
  const cleanUp = engine.prepare?.(call);
  const {
    program = file,
    args,
    env,
    input = plainPrompt(options.prompt),
    promptFile,
  } = engine.invocation(call, options.prompt);
  const command = await options.wrap({
    file: locate(program, call) ?? program,
    args,
    cwd: call.cwd,
    env: { ...call.env, ...env },
  });
  const decoder = engine.decoder();
  if (promptFile) writeFileSync(promptFile.path, promptFile.text, { flag: 'wx', mode: 0o600 });
  const { exit, stop, usage, sessionTotal } = await superviseCall(
    engine,
    call,
    { command, input },
    decoder,
    options,
  ).finally(() => {
    cleanUp?.();
    if (promptFile) rmSync(promptFile.path, { force: true });
  });
  const isTooLong = !decoder.acted && /\bE2BIG\b|Argument list too long/.test(exit.stderrTail);
  const failure = isTooLong
    ? PROMPT_TOO_LONG
    : await withInstallationFix(engine, call, whyCallFailed(engine, decoder, exit, stop, options));
  // A session that is full, or in which nothing happened, is not worth resuming.
  const id = decoder.acted && failure?.kind !== 'context' && engine.supports({ kind: 'resume' }) && decoder.sessionId;
  const unreadText = decoder.understood ? '' : tailOf(exit.stdoutTail);
  return {
    failure: failure && withFix(engine, { ...failure, message: options.redact(failure.message) }),
    text: options.redact(decoder.text ?? unreadText),
    usage,
    denied: [...decoder.denied].map((what) => label(what, call, options)),
    ...(decoder.windows.size > 0 && { windows: [...decoder.windows.values()] }),
    ...(id && { session: { engine: engine.name, id, spent: sessionTotal } }),
  };
}

/** The version is asked for only now, so that a run whose engine starts does not wait for it. */
async function withInstallationFix(engine: Engine, call: Call, failure: EngineFailure | null) {
  if (failure?.kind !== 'no-start' || failure.fix) return failure;
  const { broken, tooOld } = await inspectInstallation(engine, call);
  if (tooOld) return { ...failure, fix: `${tooOld.message} ${tooOld.fix}` };
  return broken ? { ...failure, fix: broken.fix } : failure;
}

async function superviseCall(
  engine: Engine,
  call: Call,
  { command, input }: { command: Command; input: string | null },
  decoder: Decoder,
  options: RunOptions,
) {
  const early = new AbortController();
  let stop: EngineFailure | undefined;
  const stopFor = (reason: EngineFailure) => {
    stop ??= reason;
    early.abort();
  };
  const spent = new CallUsage(engine, call, decoder, options.signal, (usage) => options.onUsage(usage));
  const checkBudget = () => {
    if (exhausts(spent.read(), call.remaining) && !decoder.finished) stopFor(OUT_OF_BUDGET);
  };
  const progress = new ProgressTracker(options.idleMs, commandTimeout(call));
  const exit = await supervise(command, {
    input: input ?? undefined,
    streamLogs: call.streamLogs,
    logFile: options.logFile,
    redact: options.redact,
    timeoutMs: options.timeoutMs,
    idleMs: options.idleMs,
    signal: AbortSignal.any([options.signal, early.signal]),
    stopSignal: engine.stopSignal,
    onLine(line, stream, control) {
      const meaning = decoder.read(line, stream);
      progress.update(meaning, control, decoder.finished);
      if (meaning.activity) options.onActivity(label(meaning.activity, call, options));
      if (meaning.retryIsFutile && decoder.failure) stopFor(decoder.failure);
      if (meaning.subagentEnded) void spent.fetchSubagent(meaning.subagentEnded).then(checkBudget);
      checkBudget();
    },
  }).finally(() => progress.stop());
  return { exit, stop, usage: await spent.settle(), sessionTotal: spent.sessionTotal() };
}

/** One short line with relative paths. It is redacted before it is cut, so that half a secret cannot remain. */
function label(text: string, call: Call, { redact }: RunOptions): string {
  const line = redact(text).replaceAll(call.cwd + sep, '');
  return oneLine(line.slice(0, MAX_LABEL_LENGTH));
}
