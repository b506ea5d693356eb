import { UserError } from '../../../errors.ts';
import { edgesOf, mermaidGraph, textGraph } from '../../../features/hats/collection/graph.ts';
import type { Hat } from '../../../features/hats/collection/model.ts';
import { topicsOf } from '../../../features/hats/collection/topics.ts';
import { builtIns, type HatsSources, type LoadedHats, loadHats, requireHats } from '../../../features/hats/load.ts';
import { counted, gist, listed, paragraphs } from '../../../formats/wording.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import { type CommandContext, type Handler, here } from '../context.ts';

export const YAML_FILE = /\.ya?ml$/i;

export const listCommand: Handler = ({ flags }) => {
  const loaded = loadHats(hatsSources(flags), here());
  const [hats, sets] = [loaded?.collection.hats ?? [], builtIns()];
  if (isJson(flags)) sayJson({ source: loaded?.subject ?? null, hats, builtIns: sets });
  else if (hats.length > 0) say('result', table(hats.map(rowOf)));
  else {
    say(
      'note',
      `${loaded ? `${loaded.subject} has no hats` : 'There is no ralph.yml here'}. For --hats, these are built in:`,
    );
    say('result', table(sets.map(({ name, description }) => [name, description])));
  }
};

export const showCommand: Handler = ({ args: [wanted = ''], flags }) => {
  const { collection, subject } = load(flags);
  const { hats } = collection;
  const isWanted = (name: string) => name.toLowerCase() === wanted.toLowerCase();
  const hat = hats.find(({ id }) => isWanted(id)) ?? hats.find(({ name }) => isWanted(name));
  const ids = hats.map(({ id }) => id);
  if (!hat) throw new UserError(`${subject} has no hat "${wanted}".`, `It has: ${listed(ids, 30) || 'none'}.`);
  if (isJson(flags)) sayJson(hat);
  else say('result', paragraphs(table(factsOf(hat)), hat.instructions));
};

export const validateCommand: Handler = ({ flags }) => {
  let loaded: LoadedHats;
  try {
    loaded = load(flags);
  } catch (error) {
    if (error instanceof UserError && isJson(flags))
      sayJson({ ok: false, errors: error.message.split('\n'), warnings: [] });
    throw error;
  }
  const { collection, subject, warnings } = loaded;
  if (isJson(flags)) sayJson({ ok: true, errors: [], warnings });
  else {
    for (const warning of warnings) say('warning', warning);
    say(
      'result',
      `${subject} is valid: ${counted(collection.hats.length, 'hat')}, ${counted(warnings.length, 'warning')}.`,
    );
  }
};

export const graphCommand: Handler = ({ flags }) => {
  const { collection } = load(flags);
  if (isJson(flags)) sayJson({ edges: edgesOf(collection) });
  else say('result', flags.format === 'mermaid' ? mermaidGraph(collection) : textGraph(collection));
};

/** `--config` counts as a source of hats when it names a YAML file. */
export function hatsSources({ hats, c = [], config }: CommandContext['flags']): HatsSources {
  return { hats, configs: [YAML_FILE.test(config) ? config : [], c].flat() };
}

function load(flags: CommandContext['flags']): LoadedHats {
  return requireHats(hatsSources(flags), here());
}

function isJson({ json, format }: CommandContext['flags']): boolean {
  return json || format === 'json';
}

function rowOf(hat: Hat): string[] {
  const flow = `${hat.triggers.join(', ') || 'nothing'} -> ${topicsOf(hat).join(', ') || 'nothing'}`;
  return [hat.id, `${gist(hat.description, 200)}\n${flow}`.trim()];
}

function factsOf(hat: Hat): string[][] {
  const { backend } = hat;
  const facts = {
    id: hat.id,
    name: hat.name,
    description: hat.description,
    triggers: hat.triggers.join(', '),
    publishes: hat.publishes.join(', '),
    'if silent': hat.defaultTopic,
    'most turns': hat.maxActivations,
    engine: [backend.command ?? backend.name ?? [], backend.args].flat().join(' '),
    'denied tools': hat.deniedTools.join(', '),
    scratchpad: hat.scratchpad,
    timeout: hat.timeoutSeconds && `${hat.timeoutSeconds}s`,
    'at once': hat.concurrency > 1 ? hat.concurrency : null,
    aggregates: hat.aggregate && 'the results of a wave',
  };
  return Object.entries(facts).flatMap(([label, value]) =>
    value === null || value === '' ? [] : [[label, `${value}`]],
  );
}
