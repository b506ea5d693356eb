import { UserError } from '../../../errors.ts';
import { valueAt } from '../../../formats/json.ts';
import { nearest } from '../../../formats/nearest.ts';
import { paragraphs } from '../../../formats/wording.ts';
import type { Layer, Path } from './layer.ts';
import type { Backend, Collection, Hat } from './model.ts';
import { type FileSettings, fileShape, type HatSettings } from './schema.ts';
import { FAILURE_TOPICS, TOPICS } from './topics.ts';
import { unsupportedSettings } from './unsupported.ts';
import { errorsIn, type Problem, warningsIn } from './validate.ts';

const DEFAULT_SCRATCHPAD = '.ralph/agent/scratchpad.md';
const MOST_ERRORS_SHOWN = 10;

/** Reads and validates the settings. Each error and each warning names its file and line. */
export function readCollection(layer: Layer): { collection: Collection; warnings: string[] } {
  const refuse = (errors: Problem[]): never => {
    const lines = errors.slice(0, MOST_ERRORS_SHOWN).map(({ path, text }) => `${layer.placeOf(path)}: ${text}`);
    throw new UserError(lines.join('\n'), 'Fix that, and try it with vralphy hats validate.');
  };
  const parsed = fileShape.safeParse(layer.values);
  if (!parsed.success) return refuse(parsed.error.issues.map(({ path, message }) => schemaError(layer, path, message)));
  const collection = collectionOf(parsed.data);
  const errors = [...collection.hats.flatMap((hat) => misspeltTriggers(layer, hat)), ...errorsIn(collection)];
  if (errors.length > 0) refuse(errors);
  const warnings = warningsIn(collection).map(({ path, text }) => `${layer.placeOf(path)}: ${text}`);
  return { collection, warnings: [...unsupportedSettings(layer, parsed.data), ...warnings] };
}

function schemaError({ values }: Layer, path: Path, rule: string): Problem {
  const value = valueAt(values, ...path);
  const name = path.filter((key) => typeof key === 'string').join('.');
  const shown = typeof value === 'object' ? '' : `, not ${JSON.stringify(value)?.slice(0, 60)}`;
  return { path, text: value === undefined ? `${name} is missing.` : `${name} ${rule}${shown}.` };
}

/** A hat may have no triggers, but one whose triggers are misspelt would waste a run. */
function misspeltTriggers({ values }: Layer, { id, triggers }: Hat): Problem[] {
  const keys = triggers.length > 0 ? [] : Object.keys(Object(valueAt(values, 'hats', id)));
  return keys
    .filter((key) => key !== 'triggers' && nearest(key, ['triggers']))
    .map((key) => ({ path: ['hats', id, key], text: `${id} has no triggers; "${key}" may be a typo for that.` }));
}

function collectionOf(file: FileSettings): Collection {
  const { event_loop: loop = {}, cli = {}, core = {}, memories = {} } = file;
  const completion = file.completion_promise ?? loop.completion_promise ?? 'LOOP_COMPLETE';
  const scratchpad = scratchpadOf(core.scratchpad, DEFAULT_SCRATCHPAD);
  const name = file.agent ?? cli.backend;
  const backend: Backend = {
    name: name === undefined || name === 'auto' ? null : name,
    command: cli.command ?? null,
    args: cli.args ?? [],
    promptFlag: cli.prompt_mode === 'stdin' ? null : (cli.prompt_flag ?? ''),
  };
  return {
    description: file.description ?? '',
    hats: Object.entries(file.hats ?? {}).map(([id, hat]) => hatOf(id, hat, scratchpad)),
    events: new Map(Object.entries(file.events ?? {})),
    prompt: loop.prompt ?? null,
    promptFile: file.prompt_file ?? loop.prompt_file ?? 'PROMPT.md',
    start: loop.starting_event ?? TOPICS.start,
    startingHat: loop.starting_hat ?? null,
    completion,
    cancellation: loop.cancellation_promise || null,
    required: loop.required_events ?? [],
    checked: loop.checked_events ?? [...FAILURE_TOPICS.keys(), completion],
    enforcesScope: loop.enforce_hat_scope ?? false,
    maxTurns: file.max_iterations ?? loop.max_iterations ?? 100,
    maxSeconds: file.max_runtime ?? loop.max_runtime_seconds ?? 4 * 3600,
    maxUsd: file.max_cost ?? loop.max_cost_usd ?? null,
    maxFailures: loop.max_consecutive_failures ?? 5,
    cooldownSeconds: loop.cooldown_delay_seconds ?? 0,
    answerSeconds: file.RObot?.enabled ? (file.RObot.timeout_seconds ?? 300) : 0,
    backend,
    scratchpad,
    specsFolder: core.specs_dir ?? null,
    guardrails: core.guardrails ?? [],
    gates: file.backpressure?.gates ?? [],
    usesMemory: memories.enabled !== false && (memories.inject ?? 'auto') === 'auto',
    usesTasks: file.tasks?.enabled ?? true,
  };
}

function hatOf(id: string, hat: HatSettings, sharedScratchpad: string | null): Hat {
  const { type = null, command = null, args = [] } = hat.backend ?? {};
  return {
    id,
    name: hat.name ?? id,
    description: hat.description?.trim() ?? '',
    triggers: hat.triggers ?? [],
    publishes: hat.publishes ?? [],
    instructions: paragraphs(hat.instructions, ...(hat.extra_instructions ?? [])),
    defaultTopic: hat.default_publishes ?? null,
    maxActivations: hat.max_activations ?? null,
    backend: { name: type, command, args: [...args, ...(hat.backend_args ?? hat.args ?? [])], promptFlag: '' },
    deniedTools: hat.disallowed_tools ?? [],
    scratchpad: hat.scratchpad ? scratchpadOf(hat.scratchpad, sharedScratchpad) : sharedScratchpad,
    timeoutSeconds: hat.timeout ?? null,
    concurrency: hat.concurrency ?? 1,
    aggregate: hat.aggregate ? { timeoutSeconds: hat.aggregate.timeout ?? null } : null,
  };
}

function scratchpadOf(setting: HatSettings['scratchpad'], byDefault: string | null): string | null {
  return setting?.enabled === false ? null : (setting?.path ?? byDefault ?? DEFAULT_SCRATCHPAD);
}
