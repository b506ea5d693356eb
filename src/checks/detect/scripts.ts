import { parse } from 'jsonc-parser';
import { recordAt } from '../../formats/json.ts';
import type { Folder } from './folder.ts';
import { type Rule, targetsCalledBy } from './makefile.ts';
import { parseShell, type ShellStep } from './shell.ts';

export type Scripts = Map<string, string>;

/** Of a broken package.json, it gives as much as can be read. */
export function scriptsOf(manifest: string): Scripts {
  const entries = Object.entries(recordAt(parse(manifest), 'scripts'));
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

export function scriptsIn(folder: Folder): Scripts {
  return scriptsOf(folder.read('package.json'));
}

export const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const SCRIPT_RUNNER = /^(?:run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx)$/;
const TAKES_VALUE = /^(?:--prefix|--workspace|--filter|--cwd|--dir|-[CF]|workspace)$/;
const NOT_A_NAME = /^(?:-.*|run|run-script|run-many|workspaces?|foreach|recursive)$/;

/** The names of the package scripts that a step may start. */
export function scriptsCalledBy({ program, words }: ShellStep, scripts: Scripts): string[] {
  const takesValue = (word = '') => TAKES_VALUE.test(word) || (program === 'npm' && word === '-w');
  const names = words.slice(1).filter((word, at) => !NOT_A_NAME.test(word) && !takesValue(words[at]));
  if (program === 'bun' && words[1] === 'test') return [];
  if (PACKAGE_MANAGER.test(program) || (program === 'node' && words[1] === '--run')) {
    // pnpm takes a pattern between slashes. Only its plain start is used, so that no pattern of the project's is run.
    const start = /^\/\^([\w:-]*)/.exec(names[0] ?? '')?.[1];
    if (start !== undefined) return [...scripts.keys()].filter((script) => script.startsWith(start));
    return names.slice(0, 1).map((name) => (name === 't' ? 'test' : name));
  }
  if (!SCRIPT_RUNNER.test(program)) return [];
  return names.flatMap((word) => {
    const name = word.replace(/^(?:npm|pnpm|yarn|bun)(?::| run | )/, '');
    const [prefix = '', wildcard] = name.split('*');
    return wildcard === undefined ? [name] : [...scripts.keys()].filter((script) => script.startsWith(prefix));
  });
}

/** The steps that some commands end up running, and the package scripts and make targets on the way. */
export interface Expansion {
  steps: ShellStep[];
  /** Names that were called, whether or not they exist. */
  scripts: Set<string>;
  targets: Set<string>;
}

/** Everything that these commands run, through package scripts and make targets. */
export function expandCommands(
  commands: readonly string[],
  scripts: Scripts,
  rules = new Map<string, Rule>(),
): Expansion {
  const found: Expansion = { steps: [], scripts: new Set(), targets: new Set() };
  const pending = [...commands];
  const visitTarget = (target: string) => {
    if (found.targets.has(target)) return;
    found.targets.add(target);
    rules.get(target)?.needs.forEach(visitTarget);
    pending.push(...(rules.get(target)?.recipe ?? []));
  };
  for (const command of pending) {
    for (const step of parseShell(command)) {
      found.steps.push(step);
      targetsCalledBy(step, rules)?.forEach(visitTarget);
      for (const name of scriptsCalledBy(step, scripts).flatMap(withHooks)) {
        if (!found.scripts.has(name)) pending.push(scripts.get(name) ?? '');
        found.scripts.add(name);
      }
    }
  }
  return found;
}

function withHooks(name: string): string[] {
  return [`pre${name}`, name, `post${name}`];
}
