import { resolve } from 'node:path';
import { Folder } from '../detect/folder.ts';
import { makeRulesIn, type Rule, recipesOf, targetsCalledBy } from '../detect/makefile.ts';
import { PACKAGE_MANAGER, scriptsCalledBy, scriptsOf } from '../detect/scripts.ts';
import { parseShell, type ShellStep } from '../detect/shell.ts';

/** A program that a check runs, once its scripts and make targets have been expanded. */
export interface LeafCommand extends ShellStep {
  /**
   * What must come before arguments that are appended to the check, such as ` --`, for them to reach this program.
   * `null` if they cannot reach it.
   */
  argsSeparator: string | null;
}

const MAX_DEPTH = 8;
const BRANCHES =
  /^(?:if|for|while|until|case|eval|xargs|find|parallel|concurrently|run-[sp]|npm-run-all2?|turbo|lerna|nx|tox|nox|just|task)$/;
const OTHER_PACKAGES = /^(?:-r|-ws?|-[CF]|--(?:recursive|workspaces?|filter|prefix|cwd|dir)(?:=.*)?|workspaces?)$/;

/**
 * The programs that a command runs one after another, through package scripts, make targets and shell scripts.
 * `null` when it branches or runs things in parallel, since then a failure cannot be traced to one step.
 */
export function programsRunBy(
  command: string,
  cwd: string,
  argsSeparator: string | null = '',
  depth = 0,
): LeafCommand[] | null {
  const steps = parseShell(command);
  if (depth > MAX_DEPTH) return null;
  const leaves: LeafCommand[] = [];
  let folder = cwd;
  for (const [at, step] of steps.entries()) {
    const previous = steps[at - 1]?.operator;
    if (previous === '|' || (previous === '||' && step.program === 'exit')) continue;
    if (previous === '||' || step.operator === '&' || BRANCHES.test(step.program)) return null;
    if (step.program === 'cd') folder = resolve(folder, step.words[1] ?? '.');
    const separator = at === steps.length - 1 && command.trimEnd().endsWith(step.text) ? argsSeparator : null;
    const inner = expand(step, new Folder(folder), separator, depth + 1);
    if (!inner) return null;
    leaves.push(...inner);
  }
  return leaves;
}

function expand(step: ShellStep, folder: Folder, argsSeparator: string | null, depth: number): LeafCommand[] | null {
  if (PACKAGE_MANAGER.test(step.program)) return expandScript(step, folder, argsSeparator, depth);
  const rules = step.program.endsWith('make') ? makeRulesIn(folder) : new Map<string, Rule>();
  const targets = targetsCalledBy(step, rules);
  if (targets) {
    if (/ -[Cfjki]/.test(step.text)) return null;
    return programsRunBy(recipesOf(targets, rules).join('\n'), folder.path, null, depth);
  }
  const inShell = /^(?:ba|z|da)?sh$/.test(step.program);
  const operand = step.words.slice(inShell ? 1 : 0).find((word) => !word.startsWith('-')) ?? '';
  if (inShell && step.words.includes('-c')) return programsRunBy(operand, folder.path, null, depth);
  const script = inShell || operand.startsWith('.') || operand.endsWith('.sh') ? folder.read(operand) : '';
  const isWrapper = /^(?:mvnw|gradlew)$/.test(step.program);
  if (inShell || (!isWrapper && /^#!.*sh\b/.test(script))) return programsRunBy(script, folder.path, null, depth);
  return [{ ...step, argsSeparator }];
}

function expandScript(
  step: ShellStep,
  folder: Folder,
  argsSeparator: string | null,
  depth: number,
): LeafCommand[] | null {
  const own = step.words.includes('--') ? step.words.slice(0, step.words.indexOf('--')) : step.words;
  if (own.some((word) => OTHER_PACKAGES.test(word))) return null;
  const scripts = scriptsOf(folder.read('package.json'));
  const [name] = scriptsCalledBy(step, scripts);
  if (name === undefined) return [{ ...step, argsSeparator }];
  const given = step.words.slice(step.program === 'npm' ? own.length + 1 : step.words.indexOf(name) + 1).join(' ');
  const script = scripts.get(name);
  if (script === undefined) return programsRunBy(`${name} ${given}`, folder.path, argsSeparator, depth);
  const parts = [
    programsRunBy(scripts.get(`pre${name}`) ?? '', folder.path, null, depth),
    programsRunBy(`${script} ${given}`, folder.path, separatorThrough(step, script, argsSeparator), depth),
    programsRunBy(scripts.get(`post${name}`) ?? '', folder.path, null, depth),
  ];
  return parts.every((part) => part !== null) ? parts.flat() : null;
}

function separatorThrough({ program, words }: ShellStep, script: string, argsSeparator: string | null): string | null {
  if (argsSeparator === null) return null;
  if (program === 'npm') return words.includes('--') ? argsSeparator : `${argsSeparator} --`;
  // `pnpm test` takes options as its own, and the managers differ on whether a `--` is passed on.
  return (program === 'pnpm' && words[1] !== 'run') || /\bnpm\b/.test(script) ? null : argsSeparator;
}
