import * as z from 'zod';
import { TOPIC_SHAPE } from './topics.ts';

const MOST_WORKERS = 64;

const text = z.union([z.string(), z.number().transform(String)], 'must be text');
const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');
const topic = z.string('must be a topic').regex(TOPIC_SHAPE, 'must be a topic such as build.done, with no spaces or *');
const pattern = z
  .string('must be a topic')
  .regex(
    /^(\*|[^\s*.]+)(\.(\*|[^\s*.]+))*$/,
    'must be a topic such as build.done, in which * may stand for a whole part',
  );
const section = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape, 'must be a map of `key: value`');
/** A section whose keys may all be left out. */
const optional = <Shape extends z.ZodRawShape>(shape: Shape) => section(shape).partial();

function unquoted(value: unknown): unknown {
  return typeof value === 'string' && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value;
}

function whole(least: number, most = 2 ** 31) {
  const rule = `must be a whole number from ${least} ${most === 2 ** 31 ? 'up' : `to ${most}`}`;
  return z.preprocess(unquoted, z.int(rule).min(least, rule).max(most, rule));
}

/** One item may be written without brackets. */
function list<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item, 'must be a list'));
}

/** A map that may be written as the value of its main key. */
function shortFor<Shape extends z.ZodRawShape>(key: keyof Shape, shape: Shape) {
  return z.preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), optional(shape));
}

const dollars = z.preprocess(unquoted, z.number('must be a number').positive('must be more than 0'));
const scratchpad = shortFor('path', { enabled: flag, path: text });

export const hatShape = optional({
  name: text,
  description: text,
  triggers: list(pattern),
  publishes: list(pattern),
  instructions: text,
  extra_instructions: list(text),
  default_publishes: topic,
  max_activations: whole(0),
  backend: shortFor('type', { type: text, command: text, args: list(text) }),
  backend_args: list(text),
  args: list(text),
  disallowed_tools: list(text),
  scratchpad,
  timeout: whole(1),
  concurrency: whole(1, MOST_WORKERS),
  aggregate: optional({ mode: z.literal('wait_for_all', 'must be wait_for_all'), timeout: whole(1) }),
});

export const loopShape = optional({
  prompt: text,
  prompt_file: text,
  completion_promise: text.pipe(z.string().trim().min(1, 'must not be empty')),
  cancellation_promise: text,
  starting_event: topic,
  starting_hat: text,
  required_events: list(topic),
  checked_events: list(text),
  enforce_hat_scope: flag,
  max_iterations: whole(0),
  max_runtime_seconds: whole(0),
  max_cost_usd: dollars,
  max_consecutive_failures: whole(1),
  cooldown_delay_seconds: whole(0),
});

/** Every supported setting. Parsing drops the others, and unsupported.ts warns of what was dropped. */
export const fileShape = optional({
  name: text,
  description: text,
  event_loop: loopShape,
  hats: z.record(z.string(), hatShape, 'must be a map from each id to its hat'),
  events: z.record(z.string(), optional({ description: text, on_trigger: text, on_publish: text }), 'must be a map'),
  cli: optional({
    backend: text,
    command: text,
    args: list(text),
    prompt_mode: z.enum(['arg', 'stdin'], 'must be arg or stdin'),
    prompt_flag: text,
  }),
  core: optional({ scratchpad, specs_dir: text, guardrails: list(text) }),
  backpressure: optional({
    gates: list(
      section({ name: text.optional(), command: z.string('must be a command').trim().min(1, 'must be a command') }),
    ),
  }),
  memories: optional({ enabled: flag, inject: z.enum(['auto', 'manual', 'none'], 'must be auto, manual or none') }),
  tasks: optional({ enabled: flag }),
  RObot: optional({ enabled: flag, timeout_seconds: whole(1) }),
  // The flat spellings of ralph-orchestrator's first version.
  agent: text,
  prompt_file: loopShape.shape.prompt_file,
  completion_promise: loopShape.shape.completion_promise,
  max_iterations: whole(0),
  max_runtime: whole(0),
  max_cost: dollars,
});

export type FileSettings = z.output<typeof fileShape>;
export type HatSettings = z.output<typeof hatShape>;
