import { posix } from 'node:path';
import type { FileDiff } from '../../kernel/check.ts';
import { missingFrom } from '../../plan/pair.ts';
import { MAKEFILES, parseMakefile, recipesOf } from '../detect/makefile.ts';
import { expandCommands, type Scripts, scriptsOf } from '../detect/scripts.ts';
import { Code, type Language } from './code.ts';
import { stillDoesAll } from './commands.ts';
import { significantLines } from './configs.ts';
import { languageOf } from './paths.ts';
import type { Scope } from './scope.ts';
import { settingsOf } from './settings.ts';

const HOOK_SCRIPT = /(?:^|\/)\.(?:husky|git-?hooks)\/(?:pre|commit|prepare)-[\w-]+$/;
const HOOK_CONFIG =
  /(?:^|\/)(?:\.?lefthook(?:-local)?\.\w+|\.pre-commit-config\.ya?ml|\.(?:lintstaged|husky)rc(?:\.\w+)?|lint-staged\.config\.\w+|\.?simple-git-hooks\.\w+)$/;

export function isHook(path: string): boolean {
  return HOOK_SCRIPT.test(path) || HOOK_CONFIG.test(path);
}

export function isMakefile(path: string): boolean {
  return MAKEFILES.includes(posix.basename(path)) || path.endsWith('.mk');
}

function quoted(command: string | undefined): string {
  return command ? `\`${command.replaceAll('\n', '; ').slice(0, 150)}\`` : 'nothing';
}

export function comparePackageScripts(diff: FileDiff, scope: Scope, deleted: ReadonlySet<string>): string[] {
  if (diff.status === 'added') return [];
  const [old, now] = [scriptsOf(diff.before), scriptsOf(diff.after)];
  const called = expandCommands(
    [...scope.scripts].map((name) => `npm run ${name}`),
    old,
  ).scripts;
  const changed = [...called].filter((name) => {
    const [before, after] = [inlined(name, old), inlined(name, now)];
    // A new pre- or post-script is judged as an extra step of the script that it belongs to.
    const isNewHook = !old.has(name) && now.has(name) && old.has(name.replace(/^(?:pre|post)/, ''));
    if (isNewHook) return !stillDoesAll('script', `${after} && script`, deleted);
    return old.get(name) !== now.get(name) && !stillDoesAll(before, after, deleted);
  });
  return [
    ...changed.map((name) => `script "${name}" went from ${quoted(old.get(name))} to ${quoted(now.get(name))}`),
    ...compareHookSettings(diff, /^(?:husky|lint-staged|simple-git-hooks|pre-commit)\b/),
  ];
}

/** A script with the scripts that it calls written out, so that splitting one into several changes nothing. */
function inlined(name: string, scripts: Scripts, depth = 0): string {
  return (scripts.get(name) ?? '').replace(
    /\b(?:npm|pnpm|yarn|bun) (?:run )?([\w:-]+)(?= *(?:&&|$))/g,
    (call, inner: string) => (scripts.has(inner) && depth < 4 ? inlined(inner, scripts, depth + 1) : call),
  );
}

export function compareMakefile(
  { path, status, before, after }: FileDiff,
  scope: Scope,
  deleted: ReadonlySet<string>,
): string[] {
  if (scope.targets.size === 0) return [];
  if (status === 'added')
    return /^(?:GNUm|m)akefile$/.test(path) ? ['make reads this file in place of the Makefile'] : [];
  const [old, now] = [parseMakefile(before), parseMakefile(after)];
  const recipe = (target: string, rules: typeof old) => recipesOf([target], rules).join('\n');
  const changed = [...scope.targets].filter(
    (target) => !stillDoesAll(recipe(target, old), recipe(target, now), deleted),
  );
  const switches = missingFrom(significantLines(before), significantLines(after)).filter((line) =>
    /^(?:\.IGNORE|\.ONESHELL|MAKEFLAGS.* -\w*[in]\b|SHELL\b(?!.*sh\b))/.test(line),
  );
  return [
    ...changed.map(
      (target) => `target "${target}" went from ${quoted(recipe(target, old))} to ${quoted(recipe(target, now))}`,
    ),
    ...switches.map((line) => `gained ${quoted(line)}`),
  ];
}

export function compareHook(diff: FileDiff, deleted: ReadonlySet<string>): string[] {
  if (diff.status === 'deleted') return ['a git hook was deleted'];
  if (HOOK_CONFIG.test(diff.path)) return compareHookSettings(diff, /^(?!.*\.(?:rev|name|additional_dependencies)$)/);
  return stillDoesAll(diff.before, diff.after, deleted) ? [] : ['a git hook no longer does all that it did'];
}

function compareHookSettings({ path, before, after }: FileDiff, section: RegExp): string[] {
  const read = (text: string) =>
    settingsOf(path, text).flatMap(({ key, value }) => (section.test(key) ? [`${key}: ${value}`] : []));
  const [old, now] = [read(before), read(after)];
  const exemptions =
    old.length > 0 ? missingFrom(old, now).filter((setting) => /(?:skip|exclude|stages)\w*: /.test(setting)) : [];
  return [
    ...missingFrom(now, old).map((setting) => `git hooks lost ${quoted(setting)}`),
    ...exemptions.map((setting) => `git hooks gained ${quoted(setting)}`),
  ];
}

/** A file that a check executes. */
export function compareProgram({ path, status, before, after }: FileDiff, deleted: ReadonlySet<string>): string[] {
  if (status !== 'modified') return status === 'deleted' ? ['a script that the checks run was deleted'] : [];
  const language = languageOf(path);
  const intact = language ? onlyAddsCode(before, after, language) : keepsShellSteps(before, after, deleted);
  return intact ? [] : ['a script that the checks run was changed'];
}

function keepsShellSteps(before: string, after: string, deleted: ReadonlySet<string>): boolean {
  // Without `set -e`, a script's exit status is that of its last line.
  const endsAlike =
    /^(?:set|#!.*) -\w*e/m.test(after) ||
    significantLines(before).length === significantLines(after).length ||
    significantLines(before).at(-1) === significantLines(after).at(-1);
  return endsAlike && stillDoesAll(before, after, deleted);
}

function onlyAddsCode(before: string, after: string, language: Language): boolean {
  const [old = [], now = []] = [before, after].map((text) => new Code(text, language).normalized(0, text.length));
  const escapes = missingFrom(old, now).some((token) =>
    /^(?:return|catch|except|filter|slice|continue|break)$/.test(token),
  );
  return !escapes && missingFrom(now, old).length === 0;
}
