import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Language } from './code.ts';

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'js'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.(?:java|kt)$/, 'java'],
];
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests?__|specs?|e2e|src\/\w+Test)\//;
/** Names that a runner picks up without being told. */
const TEST_NAME =
  /(?:[._-](?:test|spec|cy)|(?:^|\/)tests?(?:-[^/]+)?)\.[cm]?[jt]sx?$|(?:(?:^|\/)test[^/]*|_test)\.py$|_test\.go$|(?:^|\/)tests\/(?:[^/]+\/main|[^/]+)\.rs$|(?:\/Test\w*|Tests?|TestCase|IT)\.(?:java|kt)$/;
const SET_UP_FILE = /(?:^|\/)(?:conftest\.py|(?:(?:jest|vitest|test)[.-]setup|setup-?[tT]ests)\.[cm]?[jt]sx?)$/;
const NEVER_RUN = /(?:^|\/)(?:node_modules|vendor|(?:__)?fixtures?(?:__)?|testdata)\//;
const SKIPPED_FOLDER =
  /(?:^|\/)(?:\.[^/]+|_(?!_tests?__)[^/]+|disabled|skip(?:ped)?|ignored?|old|archived?|quarantined?|broken|dist)\//;

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([pattern]) => pattern.test(path))?.[1];
}

/** Whether a file holds nothing but tests and what they need. */
export function isTestCode(path: string): boolean {
  const language = languageOf(path);
  if (!language || NEVER_RUN.test(path)) return false;
  if (language === 'go') return TEST_NAME.test(path);
  if (language === 'java') return TEST_FOLDER.test(path);
  return TEST_NAME.test(path) || TEST_FOLDER.test(path) || SET_UP_FILE.test(path);
}

export function hasTestName(path: string): boolean {
  return TEST_NAME.test(path);
}

export function mayHoldTests(path: string): boolean {
  return isTestCode(path) || (languageOf(path) === 'rust' && !NEVER_RUN.test(path));
}

export function isSnapshot(path: string): boolean {
  const expectedOutput = /(?:^|\/)(?:tests?|testdata|fixtures)\/.*(?:expected|golden)/i;
  return (
    /\.(?:snap|snapshot|ambr|golden)$|(?:^|\/)__snapshots__\//.test(path) ||
    (expectedOutput.test(path) && !isTestCode(path))
  );
}

/** Whether an argument of a command names this file, a folder above it, or a glob that fits it. */
export function coversPath(operand: string, path: string): boolean {
  const named = posix.normalize(operand).replace(/\/$/, '');
  return path === named || path.startsWith(`${named}/`) || (named.includes('*') && picomatch.isMatch(path, named));
}

/** Whether a test that moved between these files is still found, by the usual patterns and the checks' arguments. */
export function isStillDiscovered(from: string, to: string, operands: readonly string[]): boolean {
  if (from === to) return true;
  const given = (path: string) => operands.some((operand) => coversPath(operand, path));
  if (given(from) && !given(to)) return false;
  if (SKIPPED_FOLDER.test(to) && !SKIPPED_FOLDER.test(from)) return false;
  if (languageOf(to) === 'rust') return true;
  return TEST_NAME.test(to) || (!TEST_NAME.test(from) && TEST_FOLDER.test(to));
}
