import { isRecord, valueAt } from '../../../formats/json.ts';
import { nearest } from '../../../formats/nearest.ts';
import type { Layer, Path } from './layer.ts';
import { fileShape, hatShape, loopShape } from './schema.ts';

const OWN_CONFIG = '.vralphy/config.json';
const JOURNALLED = 'every run keeps a journal and logs';

/** Settings of ralph-orchestrator that have no effect here, with the reason or what to use. */
const REASONS = new Map(
  Object.entries({
    hooks: `move them to "hooks" in ${OWN_CONFIG}`,
    'RObot.telegram': 'to follow a run and answer from Telegram, see vralphy bot',
    skills: 'skills are found as vralphy skills lists them; --skills names another folder',
    features: 'see vralphy doctor for preflight, and vralphy loops for worktrees',
    adapters: 'use --timeout and --idle-timeout',
    agent_priority: `use "engine" and "fallback" in ${OWN_CONFIG}`,
    tui: 'the live view has fixed keys',
    verbose: 'use --verbose',
    archive_prompts: JOURNALLED,
    enable_metrics: JOURNALLED,
    max_tokens: 'use --max-tokens',
    retry_delay: 'waits follow the kind of failure',
    'backpressure.gates.on_fail': "the agent is shown the command's output",
    'cli.default_mode': 'engines always run headless',
    'cli.idle_timeout_secs': 'engines always run headless; use --idle-timeout',
    'memories.budget': 'lessons enter a brief within a fixed size',
    'memories.filter': 'the lessons that fit the brief are chosen',
    'event_loop.idle_timeout_secs': 'use --idle-timeout',
    'event_loop.persistent': 'a run ends when it is complete',
    'event_loop.checkpoint_interval': 'the state is saved after every turn',
    'event_loop.context_window_tokens': 'every turn has a fresh context',
    'event_loop.mutation_score_warn_threshold': 'figures that an agent reports are not read; add a check',
  }),
);

/** One warning for each setting that was written but that parsing dropped. */
export function unsupportedSettings(layer: Layer, parsed: unknown): string[] {
  return droppedFrom(layer.values, parsed, []).map((path) => {
    const name = path.join('.');
    return `${layer.placeOf(path)}: ${name} is ignored: ${REASONS.get(name.replace(/\.\d+\./, '.')) ?? guessAt(path)}.`;
  });
}

function droppedFrom(written: unknown, parsed: unknown, path: Path): Path[] {
  if (!isRecord(written) && !Array.isArray(written)) return [];
  return Object.entries(written).flatMap(([key, value]) => {
    const kept = valueAt(parsed, key);
    return kept === undefined ? [[...path, key]] : droppedFrom(value, kept, [...path, key]);
  });
}

function guessAt(path: Path): string {
  const [top] = path;
  const shape = path.length === 1 ? fileShape : top === 'hats' ? hatShape : top === 'event_loop' ? loopShape : null;
  const meant = shape && nearest(String(path.at(-1)), Object.keys(shape.shape));
  return meant ? `it may be a typo for ${meant}` : 'vralphy has no such setting';
}
