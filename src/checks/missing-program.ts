// No agent can make a check pass whose program this machine lacks, unless the project itself is to provide it.

import { basename, isAbsolute } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { isManifest } from '../formats/manifests.ts';
import type { Check } from '../kernel/check.ts';
import type { Failure } from '../kernel/ports.ts';
import type { Task } from '../plan/parse.ts';
import type { Environment } from '../system/command.ts';
import { namesInFolder } from '../system/files.ts';
import { contains } from '../system/sandbox/rules.ts';
import { findProgram, pathFolders } from '../system/which.ts';
import { Folder } from './detect/folder.ts';
import { parseShell, type ShellStep } from './detect/shell.ts';
import { expanderFor } from './detect/toolchains/make.ts';

/** How shells, env and make say it, and then the launchers: python -m, uv, Poetry, pnpm, Yarn, npx and Cargo. */
const NOT_FOUND = [
  /([^\s:'‘]+)['’]?: (?:(?:[Cc]ommand )?not found|No such file or directory)/g,
  /python[\d.]*: No module named '?([\w.]+)/g,
  /(?:Failed to spawn: `|[Cc]ommand not found: |no such (?:sub)?command: [`'])([\w.-]+)/g,
  /Command "([\w.-]+)" not found/g,
  /npx canceled due to missing packages.*?\["([\w.-]+)@/g,
];
/** A new project gets these with its first manifest. */
const PACKAGED_TOOL =
  /^(?:vitest|jest|mocha|ava|tsc|tsx|eslint|biome|oxlint|prettier|playwright|pytest|tox|nox|ruff|black|flake8|pylint|mypy|pyright|rspec|rubocop|phpunit)$/;
const BUILT_IN =
  /^(?:alias|break|cd|command|continue|echo|eval|exec|exit|false|getopts|hash|kill|local|printf|pwd|read|readonly|return|set|shift|test|time|trap|true|type|ulimit|umask|unset|wait)$/;
/** With any of these, only running the command shows which programs it needs. */
const IS_CONDITIONAL = /\|\||PATH=|\(\)|<<|`|(?:^|[\s;&(])(?:if|for|while|until|case|function|source|export|\.|!)\s/;

/** The steps of a command, with those of the package scripts and make targets that it calls. */
export function stepsOf(command: string, root: string): ShellStep[] {
  return expanderFor(new Folder(root))(command).steps;
}

/** The programs that a check starts and that its failure shows to be missing. Those of a shell script are the script's. */
export function missingPrograms(command: string, { summary, detail }: Failure, root: string): string[] {
  const output = `${summary}\n${detail}`;
  const notFound = NOT_FOUND.flatMap((pattern) => [...output.matchAll(pattern)].map(([, name]) => name));
  return stepsOf(command, root)
    .flatMap(programsOf)
    .filter((program) => notFound.includes(program));
}

/**
 * The programs that a command is sure to miss, found without running it. None is sure where a folder on the PATH lies in
 * one of the `writable` ones, as a Python environment does.
 */
export function absentPrograms(command: string, env: Environment, writable: readonly string[]): string[] {
  const isOpen = (folder: string) => !isAbsolute(folder) || writable.some((one) => contains(one, folder));
  if (IS_CONDITIONAL.test(command) || pathFolders(env).some(isOpen)) return [];
  return parseShell(command)
    .map(firstWordOf)
    .filter((word) => /^[a-z/][\w./+-]*$/i.test(word) && !BUILT_IN.test(word) && !findProgram(word, env));
}

/** A path in the project is a task's to create, and so is a program that one of these tasks names. */
export function mayBeProvided(program: string, tasks: readonly Task[]): boolean {
  const named = tasks.flatMap(wordsOf);
  return (program.includes('/') && !isAbsolute(program)) || named.includes(basename(program).toLowerCase());
}

export function isPackagedTool(program: string): boolean {
  return PACKAGED_TOOL.test(program);
}

/** By one of the open `tasks`, or with the first manifest of a new project. */
export function mayBeInstalledLater(
  program: string,
  { root, tasks }: { root: string; tasks: readonly Task[] },
): boolean {
  return mayBeProvided(program, tasks) || (isPackagedTool(program) && !namesInFolder(root).some(isManifest));
}

/** Refuses a build if one of these failing checks starts a program that is not installed, and that no open task brings. */
export function refuseMissingProgram(
  failures: ReadonlyMap<Check, Failure>,
  { root, tasks }: { root: string; tasks: readonly Task[] },
): void {
  for (const [check, red] of failures) {
    const program = missingPrograms(check.run, red, root).find((one) => !mayBeInstalledLater(one, { root, tasks }));
    if (program === undefined) continue;
    throw new UserError(
      `The check "${check.name}" cannot run, since the program ${program} is not found.`,
      `Install it, or correct "checks" in ${LAYOUT.config}. If a task is to install it, name ${program} in that task's title or notes.`,
    );
  }
}

/** In `uv run pytest` and in `cargo clippy`, both are programs. */
function programsOf(step: ShellStep): string[] {
  return [firstWordOf(step), ...step.words.slice(0, step.program === 'cargo' ? 2 : 1)];
}

function firstWordOf({ text }: ShellStep): string {
  // A quoted value may hold spaces.
  return text.replace(/^(?:\w+=(?:"[^"]*"|'[^']*'|\$\([^)]*\)|\S)*(?: |$))+/, '').split(' ')[0] ?? '';
}

/** A task that only runs a program, or that once failed for want of it, does not provide it. */
function wordsOf({ source }: Task): string[] {
  const words = source.replace(/^\W*(?:check|blocked)\W*:.*/gim, '').match(/[\w/]+(?:[.+-]+[\w/]+)*/g) ?? [];
  return words.map((word) => basename(word).toLowerCase());
}
