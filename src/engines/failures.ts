import { stripVTControlCharacters } from 'node:util';
import { durationText } from '../formats/wording.ts';
import type { EngineFailure } from '../kernel/agent.ts';
import type { Exit } from '../system/supervise.ts';
import { classify } from './classify.ts';
import type { Decoder } from './decoder.ts';
import type { Engine } from './engine.ts';

const TAIL_LENGTH = 4000;
const ERROR_OUTPUT_LENGTH = 1500;
const CLOUD_LOGIN = /\bAWS\b|Bedrock|Google Cloud|Vertex|default credentials/;

export const OUT_OF_BUDGET: EngineFailure = {
  kind: 'budget',
  message: 'The money or tokens left to this call are used up.',
};

export const PROMPT_TOO_LONG: EngineFailure = {
  kind: 'no-start',
  message: 'The prompt is longer than the system allows an argument to be.',
  fix: "Have the engine's command read it from stdin or from {promptFile}.",
};

export function howToInstall({ install }: Engine): string {
  return install ? `Install it with: ${install}` : 'Install it, or fix the command that names it.';
}

export function notInstalled(engine: Engine): EngineFailure {
  return {
    kind: 'no-start',
    message: `${engine.program} is not on PATH.`,
    fix: howToInstall(engine),
  };
}

/** Why a call failed, if it did. `stop` is the reason for which the runner ended it early. */
export function whyCallFailed(
  engine: Engine,
  decoder: Decoder,
  exit: Exit,
  stop: EngineFailure | undefined,
  limits: { signal: AbortSignal; timeoutMs: number; idleMs: number },
): EngineFailure | null {
  if (limits.signal.aborted && exit.endedBy === 'abort') return { kind: 'aborted', message: 'The call was stopped.' };
  const succeeded = decoder.finished && decoder.failure === null;
  if (succeeded && (exit.endedBy !== 'itself' || decoder.ignoresExitCode || stop)) return null;
  if (stop) return stop;
  // An engine that vralphy stops reports that as an error, which is classed as a crash. It is not the real cause.
  const known = decoder.failure?.kind === 'crash' ? null : decoder.failure;
  if (exit.endedBy === 'timeout' && !(known && decoder.finished)) {
    return { kind: 'hang', message: `${engine.program} did not finish within ${durationText(limits.timeoutMs)}.` };
  }
  if (known) return known;
  if (exit.endedBy === 'idle' || (exit.endedBy === 'quiet' && !decoder.finished)) {
    return { kind: 'hang', message: `${engine.program} made no progress for ${durationText(limits.idleMs)}.` };
  }
  return exit.exitCode === 0 && decoder.failure === null ? null : failureFromExit(engine, decoder, exit);
}

function failureFromExit(engine: Engine, decoder: Decoder, exit: Exit): EngineFailure {
  const stderr = tailOf(decoder.errorOutput(exit.stderrTail), ERROR_OUTPUT_LENGTH);
  const stdout = decoder.understood ? '' : tailOf(exit.stdoutTail, ERROR_OUTPUT_LENGTH);
  const ending = exit.exitCode === null ? 'was killed or could not start' : `exited with code ${exit.exitCode}`;
  const headline = decoder.failure?.message ?? `${engine.program} ${ending}.`;
  const message = [headline, stderr || stdout].filter(Boolean).join('\n');
  const crash: EngineFailure = { kind: 'crash', message, isOpaque: !decoder.understood || undefined };
  if (decoder.acted) return crash;
  // Before the agent has acted, stderr holds no output of its commands, so it is safe to classify.
  const atStart = classify({ message: stderr });
  if (atStart.kind !== 'crash') return atStart;
  return decoder.failedToStart(exit) ? { kind: 'no-start', message } : crash;
}

export function withFix(engine: Engine, failure: EngineFailure): EngineFailure {
  switch (failure.kind) {
    case 'login':
      return {
        ...failure,
        fix: CLOUD_LOGIN.test(failure.message)
          ? `Log in to the cloud provider again, as with \`aws sso login\` or \`gcloud auth application-default login\`.`
          : `Run \`${engine.login}\`, or check the API key that ${engine.program} uses.`,
      };
    case 'account':
      return { ...failure, fix: `Ask the account's owner, or give ${engine.program} another login or API key.` };
    case 'settings':
      return { ...failure, fix: `Fix that in the settings of ${engine.program}, then run: vralphy doctor --live` };
    case 'credit':
      return {
        ...failure,
        fix: `Add credit to the account that ${engine.program} uses, raise its spend limit, or pick another --engine.`,
      };
    case 'unknown-model':
      return { ...failure, fix: `Set --planning-model to a model that your ${engine.program} account can use.` };
    default:
      return failure;
  }
}

export function tailOf(output: string, length = TAIL_LENGTH): string {
  return stripVTControlCharacters(output).trim().slice(-length);
}
