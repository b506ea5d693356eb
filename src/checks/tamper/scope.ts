import { posix } from 'node:path';
import type { Check } from '../../kernel/check.ts';
import { MAKEFILES, parseMakefile } from '../detect/makefile.ts';
import { type Expansion, expandCommands, scriptsCalledBy, scriptsOf } from '../detect/scripts.ts';
import type { ShellStep } from '../detect/shell.ts';

/** What the checks run, as far as the project's own scripts and Makefile tell. */
export interface Scope extends Expansion {
  hasChecks: boolean;
  /** The project's files that they execute. */
  programs: Set<string>;
  /** Whether they may use one of these tools. */
  uses(tools: RegExp): boolean;
}

const INTERPRETER = /^(?:node|tsx|ts-node|bun|deno|zx|(?:ba|z|da)?sh|python[\d.]*|ruby|perl|source|\.)$/;
/** A check may start the product itself, and changing that is the whole point of a task. */
const PRODUCT = /^(?:src|lib|app|bin|cmd|dist|build)\/|^(?:index|main|cli|app|server)\.\w+$/;

/** The files at the project's root through which a check reaches other commands. */
export const SCRIPT_FILES = ['package.json', ...MAKEFILES];

/** `textOf` gives each of those files as it was before the change. */
export function scopeOfChecks(checks: readonly Check[], textOf: (name: string) => string): Scope {
  const commands = checks.map(({ run }) => run);
  const scripts = scriptsOf(textOf('package.json'));
  const reached = expandCommands(commands, scripts, parseMakefile(MAKEFILES.map(textOf).find(Boolean) ?? ''));
  const programs = new Set(programsOf(reached.steps));
  const leavesRoot = reached.steps.some(
    (step) =>
      step.program === 'cd' ||
      /^(?:turbo|lerna|nx)$/.test(step.program) ||
      (scriptsCalledBy(step, scripts).length > 0 && /workspace| -[rw]\b|--filter|--prefix/.test(step.text)),
  );
  const runsUnknownTools = leavesRoot || [...programs].some((path) => path.endsWith('.sh'));
  const all = reached.steps.map((step) => step.text).join('\n');
  return { ...reached, hasChecks: checks.length > 0, programs, uses: (tools) => runsUnknownTools || tools.test(all) };
}

function programsOf(steps: ShellStep[]): string[] {
  let folder = '.';
  return steps.flatMap(({ program, words }) => {
    if (program === 'cd') folder = words[1] ?? '.';
    const loaded = words.filter((_, at) => /^(?:--require|--import|-r)$/.test(words[at - 1] ?? ''));
    const entry = INTERPRETER.test(program)
      ? words.slice(1).find((word) => /^[^-].*(?:\.\w+$|\/)/.test(word) && !loaded.includes(word))
      : words[0]?.includes('/') && words[0];
    return [...loaded, ...(entry ? [entry] : [])]
      .map((path) => posix.normalize(path))
      .filter((path) => !PRODUCT.test(path) || /test|check|lint|verify/.test(path))
      .flatMap((path) => [path, posix.join(folder, path)]);
  });
}
