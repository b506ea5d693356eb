// The commands that run a task's own tests.

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { quote } from 'shlex';
import { groupBy } from '../../formats/group-by.ts';
import { readIfPresent } from '../../system/files.ts';
import { isBuild } from '../check-list.ts';
import { scriptsOf } from '../detect/scripts.ts';
import { lineOf, parseShell, type ShellStep } from '../detect/shell.ts';
import { programsRunBy } from '../results/chain.ts';
import { mayRunTests } from '../results/runners.ts';
import { coversPath, hasTestName, languageOf } from '../tamper/paths.ts';
import type { ChangedTests } from './changed-tests.ts';

/** A test runner as one of the project's checks starts it. */
interface Runner {
  step: ShellStep;
  /** Where it runs, from the project. */
  folder: string;
  /** The steps before it, such as a build, as the start of a command. */
  start: string;
}

const LINTS =
  /^(?:eslint|oxlint|biome|prettier|standard|xo|stylelint|tsd|knip|ruff|flake8|pylint|mypy|pyright|black|isort|gofmt|staticcheck|golangci-lint|go vet|cargo (?:clippy|fmt|check))\b|^(?:vue-)?tsc\b.* --noEmit/;
const TAKES_VALUE =
  /^(?:-[rcpkmost]|--(?:require|import|loader|config|file|dir|root|rootDir|project|cov|ignore|exclude|extension))$/;
/** A package's script finds its tools there. */
const SCRIPT_PATH = 'export PATH="$PWD/node_modules/.bin:$PATH"';
const RUNNERS = {
  js: /^(?:(?:node|tsx) (?:.* )?--test\b|vitest\b|jest\b|_?mocha\b)/,
  python: /^(?:py\.?test|unittest)\b|manage\.py test\b/,
  go: /^go test\b/,
  rust: /^cargo (?:\+\S+ )?test\b/,
  java: /^(?:mvn|gradle)w?\b/,
};

/** A task's `check:` without its linters and type checks, which may refuse the code once its work is gone. */
export function withoutLinters(check: string, root: string): string {
  const steps = programsRunBy(check, root) ?? [];
  const isPlain = steps.every(({ operator }) => operator === '&&' || operator === ';');
  const rest = steps.filter((step) => !LINTS.test(lineOf(step)));
  return isPlain && rest.length > 0 && rest.length < steps.length ? chained(rest) : check;
}

/** The commands that run only the changed test files, for each runner that is known. */
export function commandsFor(tests: ChangedTests, projectChecks: readonly string[], root: string): string[] {
  const runners = projectChecks.flatMap((check) => runnersIn(check, root));
  const files = tests.files.filter(
    ({ path }) => hasTestName(path) || languageOf(path) === 'rust' || tests.cases.some((one) => one.path === path),
  );
  const runnerOf = (path: string, text: string) => {
    const language = languageOf(path);
    const fitting = runners.filter(
      ({ step, folder }) => language && RUNNERS[language].test(lineOf(step)) && coversFolder(folder, path),
    );
    const library = /\b(?:node:test|vitest|@playwright\/test)\b/.exec(text)?.[0].replace('node:test', '--test');
    const chosen = fitting.filter(({ step }) => !library || step.text.includes(library));
    return (
      chosen.toSorted((a, b) => b.folder.length - a.folder.length)[0] ??
      (language && USUAL.get(library ?? language)) ??
      null
    );
  };
  return [...groupBy(files, ({ path, after }) => runnerOf(path, after))].flatMap(([runner, group]) => {
    const paths = group.map(({ path }) => path);
    const language = languageOf(paths[0] ?? '');
    if (language === 'go' || language === 'rust') return byPackage(language, runner, paths, tests, root);
    return runner.start + (language === 'java' ? forJava(runner, paths) : withFiles(runner, paths, root));
  });
}

/** The project's build, for tests that load what it writes. */
export function buildCommandOf(projectChecks: readonly string[], root: string): string | null {
  const check = projectChecks.find(isBuild);
  const hasScript = scriptsOf(readIfPresent(join(root, 'package.json')) ?? '').has('build');
  const build = check ?? (hasScript ? 'npm run build' : null);
  return build && withoutLinters(build, root);
}

/** Whether a command may run these test files: it names one of them, or names no test file at all. */
export function mayRun(command: string, paths: readonly string[], root: string): boolean {
  const steps = (programsRunBy(command, root) ?? parseShell(command)).filter(mayRunTests);
  const operands = steps.flatMap(({ words }) => words.map((word) => word.replace(/::.*/, '')));
  const named = operands.filter((word) => hasTestName(word) && !word.includes('*'));
  const stem = (path: string) => posix.parse(path).name;
  return (
    steps.length > 0 && (named.length === 0 || named.some((word) => paths.some((path) => stem(path) === stem(word))))
  );
}

/** The runners that need no check of the project's to say how they are started. */
const USUAL = new Map(
  Object.entries({
    '--test': 'node --test',
    vitest: 'npx --no-install vitest run',
    go: 'go test',
    rust: 'cargo test',
  }).flatMap(([key, command]) =>
    parseShell(command).map((step): [string, Runner] => [key, { step, folder: '.', start: '' }]),
  ),
);

function runnersIn(check: string, root: string): Runner[] {
  const steps = programsRunBy(check, root) ?? [];
  let folder = '.';
  return steps.flatMap((step, at) => {
    if (step.program === 'cd') folder = posix.join(folder, step.words[1] ?? '.');
    if (!Object.values(RUNNERS).some((pattern) => pattern.test(lineOf(step)))) return [];
    const before = steps
      .slice(0, at)
      .filter(
        (one) => !LINTS.test(lineOf(one)) && !Object.values(RUNNERS).some((pattern) => pattern.test(lineOf(one))),
      );
    return { step, folder, start: `${chained(before)} && ` };
  });
}

function chained(steps: readonly ShellStep[]): string {
  return [SCRIPT_PATH, ...steps.flatMap(({ program, text }) => (program === 'cd' ? [text, SCRIPT_PATH] : text))].join(
    ' && ',
  );
}

function coversFolder(folder: string, path: string): boolean {
  return folder === '.' || coversPath(folder, path);
}

/** The runner's command, with these files in the place of those that it was given. */
function withFiles({ step, folder }: Runner, paths: readonly string[], root: string): string {
  const files = paths.map((path) => posix.relative(folder, path));
  if (step.text.includes('manage.py')) return step.text;
  if (step.program === 'unittest') {
    const start = step.text.replace(/ discover\b.*/, '');
    const top = /(?:-s|--start-directory)[ =](\S+)/.exec(step.text)?.[1];
    if (!top) return `${start} ${files.map(quote).join(' ')}`;
    return files
      .map((file) => `${step.text.replace(/ (?:-p|--pattern)[ =]\S+/, '')} -p ${quote(posix.basename(file))}`)
      .join(' && ');
  }
  const operands = step.words.filter(
    (word, at) =>
      at > 0 &&
      !word.startsWith('-') &&
      !TAKES_VALUE.test(step.words[at - 1] ?? '') &&
      (word.includes('*') || word.includes('/') || existsSync(join(root, folder, word))),
  );
  // Tests that are compiled first run under other paths.
  const isCovered = (file: string) => operands.some((operand) => operand === '.' || coversPath(operand, file));
  if (operands.length > 0 && !files.every(isCovered)) return step.text;
  const rest = step.text.split(' ').filter((piece) => !operands.includes(piece.replace(/^(['"])(.*)\1$/, '$2')));
  return [...rest, ...files.map(quote)].join(' ');
}

/** Go and Rust choose tests by name, within a package. */
function byPackage(
  language: 'go' | 'rust',
  { step }: Runner,
  paths: readonly string[],
  { cases }: ChangedTests,
  root: string,
): string[] {
  const options =
    step.text.match(/ (?:-tags[ =]\S+|--features[ =]\S+|--(?:all-features|no-default-features|offline|locked))/g) ?? [];
  const variables = /^(?:\w+=\S* )*/.exec(step.text)?.[0];
  const packageOf = (path: string): string => {
    const folder = posix.dirname(path);
    return language === 'go' || folder === '.' || existsSync(join(root, folder, 'Cargo.toml'))
      ? folder
      : packageOf(folder);
  };
  return [...groupBy(paths, packageOf)].map(([folder, group]) => {
    const own = cases.filter(({ path }) => group.includes(path));
    // A file may hold only a table, or tests that a macro or a suite makes.
    const isNamed = group.every((path) => own.some((one) => one.path === path && one.change !== 'none'));
    const names = isNamed ? own.map(({ name }) => name) : [];
    const command =
      language === 'go'
        ? `go test${options.join('')} -vet=off${isNamed ? ` -run ${quote(`^(${names.join('|')})$`)}` : ''} .`
        : `cargo test${options.join('')} --tests --no-fail-fast -- ${names.join(' ')}`;
    return `cd ${quote(folder)} && ${variables}${command.trimEnd()}`;
  });
}

function forJava({ step, folder }: Runner, paths: readonly string[]): string {
  const classOf = (path: string) => posix.parse(path).name;
  if (step.program.startsWith('mvn')) {
    const lenient = [
      'checkstyle.skip',
      'spotless.check.skip',
      'jacoco.skip',
      'failIfNoTests=false',
      'surefire.failIfNoSpecifiedTests=false',
    ];
    return `${step.text.replace(/ (?:-q|--quiet)\b/, '')} ${quote(`-Dtest=${paths.map(classOf).join()}`)} -D${lenient.join(' -D')}`;
  }
  const moduleOf = (path: string) => `/${posix.relative(folder, path)}`.replace(/\/src\/.*/, '').replaceAll('/', ':');
  const tasks = [...groupBy(paths, moduleOf)].map(
    ([module, group]) =>
      `${quote(`${module}:test`)} ${group.map((path) => `--tests ${quote(`*${classOf(path)}`)}`).join(' ')}`,
  );
  return `${step.text.replace(/ (?:\S*:)?(?:test|check|build)(?= |$)/g, '')} ${tasks.join(' ')}`;
}
