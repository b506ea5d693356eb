// No agent can make a check pass whose program this machine lacks, unless the project itself is to provide it.

import { isAbsolute } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { isManifest } from '../formats/manifests.ts';
import type { Check } from '../kernel/check.ts';
import type { Failure } from '../kernel/ports.ts';
import type { Task } from '../plan/parse.ts';
import { namesInFolder } from '../system/files.ts';
import { parseShell } from './detect/shell.ts';

/** How dash, bash and env say it. */
const NOT_FOUND = /([^\s:'‘]+)['’]?: (?:(?:command )?not found|No such file or directory)/g;
/** A new project gets these with its first manifest. */
const PACKAGED_TOOL =
  /^(?:vitest|jest|mocha|ava|tsc|tsx|eslint|biome|oxlint|prettier|playwright|pytest|tox|nox|ruff|black|flake8|pylint|mypy|pyright|rspec|rubocop|phpunit)$/;

/**
 * Refuses a build if one of these failing checks starts a program that is not installed. A path in the project is a
 * task's to create, and so is a program that one of the open `tasks` names.
 */
export function refuseMissingProgram(
  failing: readonly Check[],
  red: Failure,
  project: { root: string; tasks: readonly Task[] },
): void {
  const notFound = [...`${red.summary}\n${red.detail}`.matchAll(NOT_FOUND)].map(([, name]) => name);
  for (const check of failing) {
    const program = programsOf(check).find((one) => notFound.includes(one) && !mayBeProvided(one, project));
    if (program === undefined) continue;
    throw new UserError(
      `The check "${check.name}" cannot run, since the program ${program} is not found.`,
      `Install it, or correct "checks" in ${LAYOUT.config}. If a task is to install it, name ${program} in that task's title or notes.`,
    );
  }
}

export function mayBeProvided(program: string, project: { root: string; tasks: readonly Task[] }): boolean {
  return (
    (program.includes('/') && !isAbsolute(program)) ||
    project.tasks.flatMap(wordsOf).includes(program) ||
    (PACKAGED_TOOL.test(program) && !namesInFolder(project.root).some(isManifest))
  );
}

/** In `uv run pytest`, both are programs. */
function programsOf({ run }: Check): string[] {
  return parseShell(run).flatMap(({ text, words }) => [
    text.split(' ').find((word) => !/^\w+=/.test(word)) ?? '',
    ...words.slice(0, 1),
  ]);
}

/** A task that only runs a program, or that once failed for want of it, does not provide it. */
function wordsOf({ source }: Task): string[] {
  return source.replace(/^\W*(?:check|blocked)\W*:.*/gim, '').match(/[\w/]+(?:[.+-]+[\w/]+)*/g) ?? [];
}
