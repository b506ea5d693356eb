import type { CheckKind, Folder, Stack } from './folder.ts';
import { MAKEFILES, parseMakefile, type Rule } from './makefile.ts';
import { doesNothing, isUnsuitable } from './purpose.ts';
import { type Expansion, expandCommands, scriptsOf } from './scripts.ts';

const TARGETS: [CheckKind, string[]][] = [
  ['lint', ['lint', 'vet']],
  ['typecheck', ['typecheck', 'type-check', 'types', 'mypy']],
  ['build', ['build']],
  ['test', ['test', 'tests', 'test-unit', 'unit-test', 'check']],
];

export function makeRulesIn(folder: Folder): Map<string, Rule> {
  const name = MAKEFILES.find((makefile) => folder.has(makefile));
  return parseMakefile(name ? folder.read(name) : '');
}

/** Returns a function that expands a command through a folder's package scripts and Makefile. */
export function expanderFor(folder: Folder): (command: string) => Expansion {
  const scripts = scriptsOf(folder.read('package.json'));
  const rules = makeRulesIn(folder);
  return (command) => expandCommands([command], scripts, rules);
}

export function makeStack(folder: Folder): Stack | null {
  if (!folder.has(...MAKEFILES)) return null;
  const rules = makeRulesIn(folder);
  const expand = expanderFor(folder);
  const isSuitable = (target: string) => {
    const steps = expand(`make ${target}`).steps.slice(1);
    return rules.has(target) && !doesNothing(steps) && !steps.some(isUnsuitable);
  };
  const chosen = TARGETS.flatMap(([kind, names]) => {
    const target = names.find(isSuitable);
    return target ? [{ kind, target, reaches: expand(`make ${target}`).targets }] : [];
  });
  const checks = chosen
    .filter((one) => !chosen.some((other) => other.reaches.has(one.target) && !one.reaches.has(other.target)))
    .map(({ kind, target }) => ({ kind, run: `make ${target}` }));
  return { label: 'Make', checks, setup: [], tools: /\bmake\b/, coversSubfolders: true };
}
