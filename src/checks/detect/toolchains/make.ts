import type { CheckKind, Folder, Stack } from '../folder.ts';
import { MAKEFILES, makeRulesIn } from '../makefile.ts';
import { doesNothing } from '../purpose.ts';
import { type Expansion, expandCommands, scriptsIn } from '../scripts.ts';
import { trace } from '../trace.ts';

const TARGETS: [CheckKind, string[]][] = [
  ['lint', ['lint', 'vet']],
  ['typecheck', ['typecheck', 'type-check', 'types', 'mypy']],
  ['build', ['build']],
  ['test', ['test', 'tests', 'test-unit', 'unit-test', 'check']],
];

/** Returns a function that expands a command through a folder's package scripts and Makefile. */
export function expanderFor(folder: Folder): (command: string) => Expansion {
  const scripts = folder.once(scriptsIn);
  const rules = folder.once(makeRulesIn);
  return (command) => expandCommands([command], scripts, rules);
}

export function makeStack(folder: Folder): Stack | null {
  if (!folder.has(...MAKEFILES)) return null;
  const rules = folder.once(makeRulesIn);
  const expand = expanderFor(folder);
  const isSuitable = (target: string) => {
    const steps = expand(`make ${target}`).steps.slice(1);
    return rules.has(target) && !doesNothing(steps) && !trace(`make ${target}`, folder).harm;
  };
  const chosen = TARGETS.flatMap(([kind, names]) => {
    const target = names.find(isSuitable);
    return target ? [{ kind, target, reaches: expand(`make ${target}`).targets }] : [];
  });
  const checks = chosen
    .filter((one) => !chosen.some((other) => other.reaches.has(one.target) && !one.reaches.has(other.target)))
    .map(({ kind, target }) => ({ kind, run: `make ${target}` }));
  const passedOver = ['test', 'lint', 'build'].filter((target) => rules.has(target)).map((target) => `make ${target}`);
  return { toolchain: 'make', label: 'Make', checks, passedOver, setup: [], tools: /\bmake\b/, coversSubfolders: true };
}
