// Checks what a calling program passes to the library, as the config file and flags are checked.

import { engineDefinitions } from '../../config/engines.ts';
import { scalarFields } from '../../config/overrides.ts';
import { problemIn } from '../../config/parse.ts';
import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import type { EngineDefinition } from '../../formats/command-template/definition.ts';
import { didYouMean } from '../../formats/nearest.ts';

/** Turns options into flags. An unknown name is refused, since a misspelt limit would silently not apply. */
export function flagsFrom(options: object, otherNames: readonly string[]): Session['flags'] {
  const names = [...scalarFields.map(({ key }) => key), ...otherNames];
  const entries = Object.entries(options).map(([name, value]) => {
    if (names.includes(name)) return [scalarFields.find(({ key }) => key === name)?.option ?? name, value];
    throw new UserError(`There is no option "${name}".`, didYouMean(name, names, '"%"') ?? `Use: ${names.join(', ')}.`);
  });
  return Object.fromEntries(entries);
}

/** Validates an engine by the same rules as one in the config file. */
export function checkedDefinition({ name, ...rest }: EngineDefinition): EngineDefinition {
  const { data: [definition] = [], error } = engineDefinitions.safeParse({ [name ?? '']: rest });
  if (definition) return definition;
  const { path, advice } = problemIn(error?.issues ?? []);
  throw new UserError(`The engine "${name}" has a bad ${path[1] ?? 'name'}.`, advice);
}
