// The schema of ralphlike's rl.config.json, which `vralphy run` accepts.

import * as z from 'zod/mini';
import { bestEffort } from '../errors.ts';
import { parseSettings } from './parse.ts';
import { command, model, oneOf, strictObject, text, trueOrFalse, wholeNumber } from './values.ts';

export const STRATEGIES = ['stop', 'retry-once', 'continue'] as const;
export const COMMIT_TIMES = ['per-iteration', 'on-stop'] as const;
const TOOLS = ['claude-code', 'opencode', 'cursor', 'codex'] as const;
const RALPHLIKE_KEY = /"(defaultTool|defaultModel|maxIterations|stopConditions|errorHandling|autoCommit)"\s*:/;

const section = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.partial(strictObject(shape));
const hook = z.nullable(z.string('a shell command, or null'));

const PATTERN = 'a regular expression, such as "## COMPLETE"';
const isPattern = (source: string) => source !== '' && bestEffort(() => new RegExp(source)) !== undefined;
export const pattern = z.pipe(
  z.string(PATTERN).check(z.refine(isPattern, PATTERN)),
  z.transform((source) => new RegExp(source, 'm')),
);

const tool = section({ command: text('a program'), model, template: command });
const alias = strictObject({ id: model, provider: z.optional(text('a provider, such as anthropic')) });

const schema = section({
  $schema: z.string('an address'),
  defaultTool: oneOf(TOOLS),
  defaultModel: model,
  maxIterations: wholeNumber(1, 1000),
  tools: section({ 'claude-code': tool, opencode: tool, cursor: tool, codex: tool }),
  stopConditions: section({
    maxIterations: trueOrFalse,
    outputPattern: section({ enabled: trueOrFalse, pattern }),
    hook: section({ enabled: trueOrFalse, command: z.string('a shell command') }).check(
      z.refine(({ enabled, command: run }) => !enabled || !!run?.trim(), 'given a "command", or not enabled'),
    ),
  }),
  hooks: section({ preIteration: hook, postIteration: hook, onError: hook, onComplete: hook }),
  errorHandling: section({ strategy: oneOf(STRATEGIES), maxRetries: wholeNumber(0, 10) }),
  git: section({
    autoCommit: trueOrFalse,
    commitStrategy: oneOf(COMMIT_TIMES),
    commitMessageTemplate: text('a message'),
  }),
  session: section({ progressVerbosity: oneOf(['minimal', 'standard', 'full']) }),
  models: z.record(z.string(), alias, 'an object of aliases, each with an "id"'),
});

export type RalphlikeConfig = z.output<typeof schema>;

export function isRalphlikeConfig(baseName: string, raw: string): boolean {
  return /^rl\.config\b/i.test(baseName) || RALPHLIKE_KEY.test(raw);
}

export function parseRalphlikeConfig(raw: string, fileName: string): RalphlikeConfig {
  return parseSettings(raw, fileName, schema)?.values ?? {};
}
