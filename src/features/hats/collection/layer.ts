import { UserError } from '../../../errors.ts';
import { isRecord, valueAt } from '../../../formats/json.ts';
import { parseYaml, requireYaml } from '../../../formats/yaml.ts';

export type Path = readonly PropertyKey[];
type Mapping = Record<string, unknown>;

/** Settings from one file or one `-c key=value`. */
export interface Layer {
  values: Mapping;
  /** Where a setting is written or, when it is absent, the nearest thing around it. */
  placeOf: (path: Path) => string;
}

export function fileLayer(saved: string, name: string): Layer {
  const { value, lineOf } = requireYaml(saved, name, 'core');
  const values = value ?? {};
  if (!isRecord(values)) throw new UserError(`${name}:1: this file has no settings.`, 'Write lines of `key: value`.');
  return { values, placeOf: (path) => `${name}:${lineOf(path)}` };
}

/** `core.specs_dir=docs`. The value is YAML where it is in brackets or double quotes, and else text. */
export function overrideLayer(assignment: string): Layer {
  const [key = '', ...rest] = assignment.split('=');
  const text = rest.join('=');
  const value = (/^(\[.*\]|".*")$/.test(text) ? parseYaml(text, 'core').value : null) ?? text;
  const values = key.split('.').reduceRight<unknown>((inner, name) => ({ [name]: inner }), value);
  return { values: values as Mapping, placeOf: () => `-c ${assignment}` };
}

/** Later layers win. Maps merge and lists replace. */
export function stacked(layers: readonly Layer[]): Layer {
  return {
    values: layers.reduce((values, layer) => merged(values, layer.values), {}),
    placeOf(path) {
      for (let depth = path.length; depth >= 0; depth--) {
        const layer = layers.findLast(({ values }) => valueAt(values, ...path.slice(0, depth)) !== undefined);
        if (layer) return layer.placeOf(path);
      }
      return 'the defaults';
    },
  };
}

export function without(layer: Layer, keys: readonly string[]): Layer {
  return { ...layer, values: Object.fromEntries(Object.entries(layer.values).filter(([key]) => !keys.includes(key))) };
}

function merged(base: Mapping, over: Mapping): Mapping {
  const changes = Object.entries(over).map(([key, value]) => {
    const before = valueAt(base, key);
    return [key, isRecord(before) && isRecord(value) ? merged(before, value) : value];
  });
  return { ...base, ...Object.fromEntries(changes) };
}
