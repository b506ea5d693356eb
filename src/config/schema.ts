import * as z from 'zod/mini';
import { durationText, gist } from '../formats/wording.ts';
import type { Check } from '../kernel/check.ts';
import { percent } from '../kernel/usage-cap.ts';
import { engineName as engine, engineDefinitions, SHIPPED_ENGINES } from './engines.ts';
import { hooks } from './hooks.ts';
import { notify } from './notify.ts';
import {
  command,
  dollars,
  durationSchema,
  model,
  oneOf,
  percentage,
  strictObject,
  text,
  timeOfDaySchema,
  tokenCount,
  trueOrFalse,
  wholeNumber,
} from './values.ts';
import { MOST_WORKERS } from './workers.ts';

const CHECK_TIMEOUT_MS = 30 * 60_000;

export function checkFromCommand(run: string): Check {
  return { name: gist(run, 40), run, timeoutMs: CHECK_TIMEOUT_MS, retries: 0, paths: [] };
}

const folder = text('the path of a folder');
const glob = text('a glob, such as "src/**"');

const checkObject = strictObject({
  name: z.optional(text('a short name')),
  run: command,
  timeout: z.optional(durationSchema),
  retries: z.optional(wholeNumber(0, 10)),
  paths: z.optional(z.array(glob, 'a list of globs, such as ["src/**"]')),
  results: z.optional(glob),
  exclusive: z.optional(trueOrFalse),
});

function checkFrom(entry: string | z.output<typeof checkObject>): Check {
  if (typeof entry === 'string') return checkFromCommand(entry);
  const { timeout = CHECK_TIMEOUT_MS, ...rest } = entry;
  return {
    ...checkFromCommand(entry.run),
    ...rest,
    timeoutMs: timeout,
    ...(rest.retries === 0 && { isNeverRetried: true }),
  };
}

/** Reports tell checks apart by name, so a repeated name gets its position in the list added. */
function withUniqueNames(checks: Check[]): Check[] {
  const taken = new Set<string>();
  return checks.map((check, at) => {
    const name = taken.has(check.name) ? `${check.name} (${at + 1})` : check.name;
    taken.add(name);
    return { ...check, name };
  });
}

const checks = z.pipe(
  z.array(
    z.union([command, checkObject], 'a shell command, or an object with "run"'),
    'a list of commands, such as ["npm test"]',
  ),
  z.transform((entries) => withUniqueNames(entries.map(checkFrom))),
);

const commands = z.pipe(
  z.union([command, z.array(command)], 'a shell command, or a list of them'),
  z.transform((given) => [given].flat()),
);

const WORKERS = `a whole number from 1 to ${MOST_WORKERS}`;
const workerCount = z.pipe(
  z.pipe(z.union([z.number(), z.string()], WORKERS), z.transform(Number)),
  wholeNumber(1, MOST_WORKERS),
);

const fallbackObject = strictObject({
  engine: z.optional(engine),
  planningModel: z.optional(model),
  executorModel: z.optional(model),
});

/** One that names no engine uses the run's engine. */
export type Fallback = z.output<typeof fallbackObject>;

export function fallbackFrom(entry: string | Fallback, engines: readonly string[]): Fallback {
  if (typeof entry !== 'string') return entry;
  const [first, ...rest] = entry.split('/');
  const named = engines.find((name) => name === first?.toLowerCase());
  if (!named) return { planningModel: entry };
  return rest.join('') ? { engine: named, planningModel: rest.join('/') } : { engine: named };
}

const fallback = z.pipe(
  z.array(
    z.union([model, fallbackObject], 'an engine, a model, "engine/model", or an object with "engine"'),
    'a list, such as ["codex", "claude/sonnet"]',
  ),
  z.transform((entries) => entries.map((entry) => fallbackFrom(entry, SHIPPED_ENGINES))),
);

export interface Field<Value = unknown> {
  schema: z.ZodMiniType<Value>;
  meaning: string;
  /** As a user would write it. A key whose default is a list or an object is set in the file only. */
  default?: unknown;
  /** The flag's name in camel case, where it differs from the key. */
  option?: string;
  show?(value: Value): string;
}

function field<Value, Default = undefined>(
  schema: z.ZodMiniType<Value>,
  meaning: string,
  more: Pick<Field<Value>, 'option' | 'show'> & { default?: Default } = {},
) {
  return { schema, meaning, ...more, default: more.default as NoInfer<Default> };
}

/** Every setting. Validation, flags, variables, `--verbose`, the JSON Schema and the reference all come from here. */
const FIELDS = {
  engine: field(engine, 'The agent CLI to drive: `claude`, `codex`, `opencode`, `cursor`, or one of `engines`.', {
    default: 'claude',
  }),
  engines: field(
    engineDefinitions,
    'More engines, by name: each a command line with `{prompt}`, `{promptFile}` or `{model}`, or `{template, shell, model, output, writable}`.',
    { default: {}, show: (list) => list.map(({ name }) => name).join(', ') },
  ),
  planningModel: field(model, 'The model of the main agent: an alias such as `opus`, or a full id.'),
  executorModel: field(model, 'The model of its subagents: an alias such as `sonnet`, or a full id.'),
  reasoningEffort: field(oneOf(['minimal', 'low', 'medium', 'high', 'xhigh', 'max']), 'How hard the model thinks.'),
  skillsDir: field(folder, "The folder of skills, in place of the engines' own folders.", { option: 'skills' }),
  agentsDir: field(folder, "The folder of agents, in place of the engines' own folders.", { option: 'agents' }),
  mcpServers: field(
    z.array(text('the name of an MCP server'), 'a list of names, such as ["playwright"]'),
    "The engine's MCP servers that builders may use, besides those that its own settings allow without asking.",
    { default: [], show: (names) => names.join(', ') },
  ),
  plan: field(text('the path of a file'), 'The plan, in place of `IMPLEMENTATION_PLAN.md`.'),
  checks: field(
    checks,
    'What must pass before a task lands: shell commands, or `{name, run, timeout, retries, paths, results, exclusive}`.',
    { default: [], show: (list) => list.map(({ name }) => name).join(', ') },
  ),
  skipChecks: field(commands, 'Detected checks that are never run, such as one that a task brought.', {
    default: [],
    show: (list) => list.join(', '),
  }),
  push: field(trueOrFalse, 'Push each verified commit.', { default: false }),
  timeout: field(durationSchema, 'The longest that one engine call may take; `0` for no limit.', {
    default: '2h',
    show: durationText,
  }),
  idleTimeout: field(durationSchema, 'The longest that an engine may go without progress; `0` for no limit.', {
    default: '30m',
    show: durationText,
  }),
  budget: field(dollars, 'The dollars that a run may spend.', { show: (amount) => `$${amount}` }),
  maxTokens: field(tokenCount, 'The tokens that a run may use, such as `500k` or `2m`.'),
  maxUsage: field(
    percentage,
    "The share of a subscription's window, such as `80%`, at which a run waits for its reset.",
    {
      show: percent,
    },
  ),
  until: field(timeOfDaySchema, 'The local time at which a run ends, such as `07:00`.'),
  fallback: field(
    fallback,
    'What to use, in order, during a usage limit: `codex`, `claude/sonnet`, a model of the same engine, or `{engine, planningModel, executorModel}`.',
    {
      default: [],
      show: (list) => list.map((to) => [to.engine, to.planningModel].filter(Boolean).join('/')).join(', '),
    },
  ),
  review: field(oneOf(['auto', 'always', 'final', 'never']), 'When a reviewer reads the work.', { default: 'auto' }),
  reviewEngine: field(engine, 'The engine that reviews and examines, if not the one that builds.'),
  exam: field(trueOrFalse, 'Have each spec examined once its tasks have landed.', { default: true }),
  parallel: field(workerCount, 'How many tasks are built side by side, each in a worktree of its own.', { default: 1 }),
  inPlace: field(trueOrFalse, 'Build in your checkout, for a project that cannot run in a worktree.', {
    default: false,
  }),
  economy: field(trueOrFalse, 'Try each task on the executor model first.', { default: false }),
  setup: field(commands, 'What makes a new worktree ready: a shell command or a list. With none, it is detected.', {
    default: [],
    show: (list) => list.join(', '),
  }),
  copy: field(
    z.array(glob, 'a list of globs, such as [".env"]'),
    'Globs of the ignored files that a new worktree needs. With none, small settings files are copied.',
    { default: [], show: (list) => list.join(', ') },
  ),
  allowSecrets: field(
    z.array(text('a glob or the name of a variable'), 'a list, such as ["test/fixtures/**", "DEMO_TOKEN"]'),
    'What the secret scan lets through: globs of files whose keys are fake, and names of variables that are no secret.',
    { default: [], show: (list) => list.join(', ') },
  ),
  hooks: field(
    hooks,
    'Commands to run at points of a run, such as `afterTask`: each a shell command, `{name, run, timeout, onFailure}`, or a list.',
    { default: {}, show: (list) => list.map(({ point, name }) => `${point}: ${name}`).join(', ') },
  ),
  notify: field(
    notify,
    'Where the verdict, questions and long waits go: `desktop`, `slack`, `discord`, `ntfy`, `webhook`, or `{channel, variable}`.',
    { default: [], show: (list) => list.map(({ channel }) => channel).join(', ') },
  ),
  sandbox: field(
    oneOf(['auto', 'on', 'off']),
    'Whether agents and checks have their writes confined and your credentials hidden.',
    {
      default: 'auto',
    },
  ),
  sandboxWritable: field(
    z.array(folder, 'a list of paths, such as ["~/.cache"]'),
    'More paths that the sandbox leaves writable; `~` is the home folder.',
    { default: [], show: (paths) => paths.join(', ') },
  ),
  sandboxAllow: field(
    z.array(folder, 'a list of paths and variables, such as ["~/.aws", "GITHUB_TOKEN"]'),
    'Credentials that agents, checks and git hooks may read in the sandbox: paths, and names of variables.',
    { default: [], show: (names) => names.join(', ') },
  ),
};

export type Key = keyof typeof FIELDS;

/** The settings that always have a value. */
export type Defaulted = { [K in Key]: undefined extends (typeof FIELDS)[K]['default'] ? never : K }[Key];

/** The settings from one source: the flags, the environment or the file. */
export type Values = { [K in Key]?: z.output<(typeof FIELDS)[K]['schema']> };

export const fields = Object.entries(FIELDS).map(([key, one]): Field & { key: Key } => ({ ...one, key: key as Key }));

export const fileSchema = strictObject({
  $schema: z.optional(text('the address of a JSON Schema')),
  ...Object.fromEntries(fields.map(({ key, schema }) => [key, z.optional(schema)])),
});
