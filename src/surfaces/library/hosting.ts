// What a run needs when the process belongs to another program.

import { statSync } from 'node:fs';
import { engineDefinitions } from '../../config/engines.ts';
import { scalarFields } from '../../config/overrides.ts';
import { problemIn } from '../../config/problem.ts';
import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import type { EngineDefinition } from '../../formats/command-template/definition.ts';
import { didYouMean } from '../../formats/nearest.ts';
import { leaveRuntimeAlone } from '../../system/output/follow.ts';

/** Does `work` in a process that belongs to another program. */
export async function asGuest<Result>({ cwd }: Session, work: () => Promise<Result>): Promise<Result> {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${cwd} is not a folder.`, 'Give cwd the folder of a project.');
  leaveRuntimeAlone();
  return work();
}

/** Settings under their names in the config file, as the flags that they stand for. A misspelt limit would be none. */
export function flagsFrom(options: object, otherNames: readonly string[]): Session['flags'] {
  const names = [...scalarFields.map(({ key }) => key), ...otherNames];
  const entries = Object.entries(options).map(([name, value]) => {
    if (names.includes(name)) return [scalarFields.find(({ key }) => key === name)?.option ?? name, value];
    throw new UserError(`There is no option "${name}".`, didYouMean(name, names, '"%"') ?? `Use: ${names.join(', ')}.`);
  });
  return Object.fromEntries(entries);
}

/** Held to the rules of the config file. */
export function checkedDefinition({ name, ...rest }: EngineDefinition): EngineDefinition {
  const { data: [definition] = [], error } = engineDefinitions.safeParse({ [name ?? '']: rest });
  if (definition) return definition;
  const { path, advice } = problemIn(error?.issues ?? []);
  throw new UserError(`The engine "${name}" has a bad ${path[1] ?? 'name'}.`, advice);
}
