import { basename, resolve } from 'node:path';
import * as z from 'zod/mini';
import { refuseFlagAsValue, validated } from '../../config/overrides.ts';
import { COMMIT_TIMES, pattern, type RalphlikeConfig, STRATEGIES } from '../../config/ralphlike.ts';
import type { Session } from '../../config/session.ts';
import { command, durationSchema, oneOf, text } from '../../config/values.ts';
import { flagFor } from '../../formats/wording.ts';
import type { PermissionMode } from '../../kernel/agent.ts';
import type { PromptSource } from './source.ts';
import type { LoopRules } from './stop-rules.ts';

type Flags = Session['flags'];

/** How a prompt is run. Flags override rl.config.json, which overrides the defaults for this kind of source. */
export interface LoopOptions {
  rules: LoopRules;
  pattern: RegExp | undefined;
  stopScript: string | undefined;
  commit: { when: (typeof COMMIT_TIMES)[number]; template: string } | null;
  /** `null` for no session folder. */
  sessionName: string | null;
  sharesContext: boolean;
  permissionMode: PermissionMode | undefined;
  heartbeatMs: number | undefined;
  /** Folders for logs: one with both streams in a file, and one with a file for each stream. */
  logs: { combined: string | undefined; separate: string | undefined };
}

const FILE_ITERATIONS = 10;
const BACKOFF = { patient: { baseMs: 120_000, capMs: 3_600_000 }, quick: { baseMs: 1000, capMs: 600_000 } };
const MODES = ['bypassPermissions', 'acceptEdits', 'yolo'] as const;
const NAME = 'a name of up to 100 letters, digits, dots, dashes and underscores';

const count = (least: number) => {
  const expected = `a whole number from ${least} up`;
  const digits = z.pipe(z.coerce.string().check(z.regex(/^\d{1,9}$/, expected)), z.transform(Number));
  return z.pipe(digits, z.number().check(z.gte(least, expected)));
};

export function readFlag<Value>(flags: Flags, key: string, schema: z.ZodMiniType<Value>): Value | undefined {
  const given = flags[key];
  if (given === undefined) return undefined;
  const flag = key === 'maxIterations' ? '-n' : flagFor(key);
  refuseFlagAsValue(flag, given);
  return validated(flag, given, schema);
}

export function readOptions(
  { flags, cwd }: Session,
  source: PromptSource,
  config: RalphlikeConfig | null,
): LoopOptions {
  const { outputPattern, hook } = config?.stopConditions ?? {};
  const stops = {
    pattern:
      readFlag(flags, 'stopPattern', pattern) ??
      (outputPattern?.enabled ? (outputPattern.pattern ?? /## COMPLETE/) : undefined),
    stopScript: readFlag(flags, 'stopScript', command) ?? (hook?.enabled ? hook.command : undefined),
  };
  const isLoop = config !== null || Object.values(stops).some(Boolean);
  const folder = (key: string) => {
    const path = readFlag(flags, key, text('the path of a folder'));
    return path && resolve(cwd, path);
  };
  return {
    ...stops,
    rules: rulesOf(flags, source.kind === 'given' && isLoop ? 'file' : source.kind, config ?? {}),
    commit: commitOf(flags, config?.git ?? {}),
    sessionName: sessionNameOf(flags, source, config !== null),
    sharesContext: flags.sharedContext === true,
    permissionMode: readFlag(flags, 'permissionMode', z.enum(MODES, `one of ${MODES.join(', ')}`)),
    heartbeatMs: readFlag(flags, 'heartbeat', durationSchema),
    logs: { combined: folder('logDir'), separate: folder('logsDir') },
  };
}

function rulesOf(flags: Flags, kind: PromptSource['kind'], config: RalphlikeConfig): LoopRules {
  const untilGreen = flags.untilGreen === true;
  const iterations = readFlag(flags, 'maxIterations', count(1));
  const isOneRun = kind === 'given' && iterations === undefined && !untilGreen;
  const runs = readFlag(flags, 'runs', count(1)) ?? (isOneRun ? 1 : null);
  const isCounted = kind === 'file' && runs === null && !untilGreen && config.stopConditions?.maxIterations !== false;

  const { strategy: configured, maxRetries = 1 } = config.errorHandling ?? {};
  const usual = runs !== null ? 'persist' : kind === 'ralph' ? 'continue' : 'retry-once';
  const strategy = flags.stopOnError ? 'stop' : (readFlag(flags, 'onError', oneOf(STRATEGIES)) ?? configured ?? usual);
  const tries = { stop: 1, continue: 1, 'retry-once': 1 + maxRetries, persist: 0 }[strategy];
  const [baseMs, capMs] = ['retryBase', 'retryCap'].map((key) => readFlag(flags, key, durationSchema));
  const backoff = strategy === 'persist' ? BACKOFF.patient : BACKOFF.quick;
  return {
    iterations: iterations ?? config.maxIterations ?? (isCounted ? FILE_ITERATIONS : null),
    runs,
    tries: (readFlag(flags, 'maxAttempts', count(0)) ?? tries) || null,
    continuesOnError: strategy === 'continue',
    backoff: {
      baseMs: baseMs ?? backoff.baseMs,
      capMs: capMs ?? Math.max(backoff.capMs, baseMs ?? 0),
      isUserSet: baseMs !== undefined,
    },
    delayMs: readFlag(flags, 'delay', durationSchema) ?? readFlag(flags, 'countdown', durationSchema) ?? null,
    untilGreen,
  };
}

function commitOf(flags: Flags, git: NonNullable<RalphlikeConfig['git']>): LoopOptions['commit'] {
  if (flags.commit === false) return null;
  const template = readFlag(flags, 'commitMessage', text('a message'));
  const isWanted = git.autoCommit || template !== undefined;
  const when = readFlag(flags, 'commit', oneOf(COMMIT_TIMES)) ?? (isWanted && (git.commitStrategy ?? 'per-iteration'));
  if (!when) return null;
  return { when, template: template ?? git.commitMessageTemplate ?? 'chore: iteration {iteration} - {sessionName}' };
}

/** `prompt-auth.md` gives `auth`, which a later run continues. A generic file name gives a new session each time. */
function sessionNameOf(flags: Flags, { kind, file }: PromptSource, hasConfig: boolean): string | null {
  const named = readFlag(flags, 'name', z.string().check(z.regex(/^[\p{L}\d_][\p{L}\d_. -]{0,99}$/u, NAME)));
  if (flags.noSession) return null;
  if (named !== undefined || (kind !== 'file' && !hasConfig)) return named ?? null;
  const stem = basename(file ?? '')
    .toLowerCase()
    .replace(/\.(md|markdown|txt)$/, '')
    .replace(/^(feature|prompt|task|plan)[-_]/, '');
  if (!/^(\.*|prompt|plan|tasks?|todo|readme|ralph)$/.test(stem)) return stem;
  return `session-${timestampForNames()}`;
}

/** In UTC, as `20260515T143022`. */
export function timestampForNames(): string {
  return new Date().toISOString().replace(/[-:]|\..*/g, '');
}
