import type { CheckKind, Folder, Stack } from './folder.ts';
import { MAKEFILES, parseMakefile, type Rule } from './makefile.ts';
import { doNothing, isUnfit } from './purpose.ts';
import { type Reach, reach, scriptsOf } from './scripts.ts';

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

/** Follows commands through a folder's package scripts and Makefile. */
export function follower(folder: Folder): (command: string) => Reach {
  const scripts = scriptsOf(folder.read('package.json'));
  const rules = makeRulesIn(folder);
  return (command) => reach([command], scripts, rules);
}

export function makeStack(folder: Folder): Stack | null {
  if (!folder.has(...MAKEFILES)) return null;
  const rules = makeRulesIn(folder);
  const follow = follower(folder);
  const isFit = (target: string) => {
    const steps = follow(`make ${target}`).steps.slice(1);
    return rules.has(target) && !doNothing(steps) && !steps.some(isUnfit);
  };
  const chosen = TARGETS.flatMap(([kind, names]) => {
    const target = names.find(isFit);
    return target ? [{ kind, target, reaches: follow(`make ${target}`).targets }] : [];
  });
  const checks = chosen
    .filter((one) => !chosen.some((other) => other.reaches.has(one.target) && !one.reaches.has(other.target)))
    .map(({ kind, target }) => ({ kind, run: `make ${target}` }));
  return { label: 'Make', checks, setup: [], tools: /\bmake\b/, coversSubfolders: true };
}
