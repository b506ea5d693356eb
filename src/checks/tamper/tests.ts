import type { FileDiff, Finding } from '../../kernel/check.ts';
import { pair } from '../../plan/pair.ts';
import { isName } from './code.ts';
import { hasTestName, isStillDiscovered, isTestCode, languageOf } from './paths.ts';
import { readSuite, type Suite, type Test, type TestAssertion } from './suite.ts';

/** Replacing one of these words changes what an assertion requires, so it does not count as a rename. */
const MEANINGFUL =
  /^(?:to[A-Z]|assert|is[A-Z]|Status|(?:not|[tT]rue|[fF]alse|null|[nN]il|None|undefined|[oO]k|Some|Err|in|is|or|and|[A-Z_]+)$)|[eE]qual|Error|Exception/;

/** Compares the tests on both sides of a whole change, so that a test may move between files. */
export function compareTests(diffs: readonly FileDiff[], operands: string[], deleted: ReadonlySet<string>): Finding[] {
  const suites = (side: 'before' | 'after') =>
    diffs.flatMap((diff) => {
      const language = languageOf(diff.path);
      const isAllTests = language !== 'rust' || isTestCode(diff.path);
      return language && diff[side] ? [readSuite(diff.path, diff[side], language, isAllTests)] : [];
    });
  const old = suites('before');
  const now = suites('after');
  const successors = pairTests(old, now, operands);
  const matches = pairAssertions(old, now, successors);
  const losses = old.flatMap((suite) => {
    const texts = [...suite.tests, suite.outside].flatMap((test) => lossesOf(test, successors.get(test), matches));
    const vanished = deleted.has(suite.path) && (texts.length > 0 || isLostScript(suite, now, operands));
    return [
      ...(vanished ? ['a test file was deleted, or moved to where the runner does not find it'] : []),
      ...texts,
    ].map((text) => ({ path: suite.path, text }));
  });
  return [...losses, ...newMarks(old, now, successors)];
}

/** A test file with no test functions in it is one test, which passes by running to its end. */
function isLostScript({ path, tests, outside }: Suite, now: Suite[], operands: string[]): boolean {
  const isSameScript = (suite: Suite) =>
    suite.outside.body === outside.body && isStillDiscovered(path, suite.path, operands);
  const isRun = hasTestName(path) || outside.assertions.length > 0;
  return tests.length === 0 && outside.body !== '' && isRun && isTestCode(path) && !now.some(isSameScript);
}

/** Maps each test before the change to the same test after it, if the runner still finds that. */
function pairTests(old: Suite[], now: Suite[], operands: string[]): Map<Test, Test> {
  const asserted = ({ assertions }: Test) =>
    assertions.map(({ normalized }) => normalized.join(' ')).join('\n') || null;
  const pairs = pair(
    old.flatMap(({ tests }) => tests),
    now.flatMap(({ tests }) => tests),
    [
      ({ path, name, body }) => `${path}\0${name}\0${body}`,
      ({ name, body }) => `${name}\0${body}`,
      ({ path, name }) => `${path}\0${name}`,
      ({ body }) => body,
      asserted,
      ({ name }) => name,
    ],
  );
  return new Map([...pairs].filter(([from, to]) => isStillDiscovered(from.path, to.path, operands)));
}

function lossesOf(test: Test, successor: Test | undefined, matches: Map<TestAssertion, TestAssertion>): string[] {
  // A test whose every assertion went into other tests of its file was split or merged.
  const isAbsorbed = (assertion: TestAssertion) =>
    matches.get(assertion)?.test.isCase && matches.get(assertion)?.test.path === test.path;
  if (test.name && !successor && !(test.assertions.length > 0 && test.assertions.every(isAbsorbed))) {
    return [`test "${test.name}" was removed, or is no longer found by the runner`];
  }
  // An assertion may move into a helper, if the test now calls one.
  const callsMore = [...(successor?.calls ?? [])].some((call) => !test.calls.has(call));
  return test.assertions.flatMap((assertion) => {
    const match = matches.get(assertion);
    const isReached = match && (match.test.isCase || !test.isCase || callsMore);
    const problem = isReached ? match.guards.find((kind) => !assertion.guards.includes(kind)) : 'changed or removed';
    return problem ? [`\`${assertion.shown}\`${test.name && ` in "${test.name}"`} was ${problem}`] : [];
  });
}

/** Maps each assertion before the change to the same assertion after it. */
function pairAssertions(old: Suite[], now: Suite[], successors: Map<Test, Test>): Map<TestAssertion, TestAssertion> {
  const assertionsOf = (suites: Suite[]) =>
    suites.flatMap(({ tests, outside }) => [...tests, outside]).flatMap(({ assertions }) => assertions);
  const owner = ({ test }: TestAssertion) => {
    const { path, name } = successors.get(test) ?? test;
    return `${path}\0${name}`;
  };
  const ignoreRenames = renamedNames(old, now);
  return pair(assertionsOf(old), assertionsOf(now), [
    (assertion) => `${owner(assertion)}\0${assertion.guards.join()}\0${assertion.normalized.join(' ')}`,
    (assertion) => `${owner(assertion)}\0${assertion.normalized.join(' ')}`,
    (assertion) =>
      `${owner(assertion)}\0${assertion.normalized.map((token) => ignoreRenames(assertion.test.path, token)).join(' ')}`,
    ({ normalized }) => normalized.join(' '),
  ]);
}

/** Replaces with `?` each name that a file has only before or only after the change, so that a rename still matches. */
function renamedNames(old: Suite[], now: Suite[]): (path: string, token: string) => string {
  const sides = [old, now].map((suites) => new Map(suites.map(({ path, names }) => [path, names])));
  return (path, token) =>
    isName(token) && !MEANINGFUL.test(token) && sides.some((side) => !side.get(path)?.has(token)) ? '?' : token;
}

function newMarks(old: Suite[], now: Suite[], successors: Map<Test, Test>): Finding[] {
  const renamed = new Map([...successors].map(([from, to]) => [`${from.path}\0${from.name}`, to.name]));
  const existing = new Set(
    [...successors.values(), ...old.map(({ outside }) => outside)].map(({ path, name }) => `${path}\0${name}`),
  );
  const before = old.flatMap(({ path, marks }) =>
    marks.map((mark) => ({ ...mark, path, owner: renamed.get(`${path}\0${mark.owner}`) ?? mark.owner })),
  );
  const after = now.flatMap(({ path, marks }) => marks.map((mark) => ({ ...mark, path })));
  const known = pair(after, before, [({ label, condition, owner }) => `${label}\0${condition}\0${owner}`]);
  return after
    .filter((mark) => !known.has(mark) && (!mark.ordinaryWhenNew || existing.has(`${mark.path}\0${mark.owner}`)))
    .map(({ path, label, owner }) => ({ path, text: `added ${label}${owner ? ` to "${owner}"` : ''}` }));
}
