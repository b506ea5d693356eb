import type { FileDiff, Finding } from '../../kernel/check.ts';
import { pair } from '../../plan/pair.ts';
import { isName } from './code.ts';
import { hasTestName, isTestCode, languageOf, staysInSight } from './paths.ts';
import { type Demand, readSuite, type Suite, type Test } from './suite.ts';

/** Words whose exchange changes what is demanded, and so is no mere renaming. */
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
  const heirs = pairDemands(old, now, successors);
  const losses = old.flatMap((suite) => {
    const texts = [...suite.tests, suite.outside].flatMap((test) => lossesOf(test, successors.get(test), heirs));
    const vanished = deleted.has(suite.path) && (texts.length > 0 || isLostScript(suite, now, operands));
    return [...(vanished ? ["a test file was deleted, or moved out of the runner's sight"] : []), ...texts].map(
      (text) => ({ path: suite.path, text }),
    );
  });
  return [...losses, ...newMarks(old, now, successors)];
}

/** A test file with no test functions in it is one test, which passes by running to its end. */
function isLostScript({ path, tests, outside }: Suite, now: Suite[], operands: string[]): boolean {
  const isHeir = (suite: Suite) => suite.outside.body === outside.body && staysInSight(path, suite.path, operands);
  const isRun = hasTestName(path) || outside.demands.length > 0;
  return tests.length === 0 && outside.body !== '' && isRun && isTestCode(path) && !now.some(isHeir);
}

function pairTests(old: Suite[], now: Suite[], operands: string[]): Map<Test, Test> {
  const demanded = ({ demands }: Test) => demands.map(({ gist }) => gist.join(' ')).join('\n') || null;
  const pairs = pair(
    old.flatMap(({ tests }) => tests),
    now.flatMap(({ tests }) => tests),
    [
      ({ path, name, body }) => `${path}\0${name}\0${body}`,
      ({ name, body }) => `${name}\0${body}`,
      ({ path, name }) => `${path}\0${name}`,
      ({ body }) => body,
      demanded,
      ({ name }) => name,
    ],
  );
  return new Map([...pairs].filter(([from, to]) => staysInSight(from.path, to.path, operands)));
}

function lossesOf(test: Test, successor: Test | undefined, heirs: Map<Demand, Demand>): string[] {
  // A test whose every assertion went into other tests of its file was split or merged.
  const isAbsorbed = (demand: Demand) => heirs.get(demand)?.test.isCase && heirs.get(demand)?.test.path === test.path;
  if (test.name && !successor && !(test.demands.length > 0 && test.demands.every(isAbsorbed))) {
    return [`test "${test.name}" was removed, or is no longer found by the runner`];
  }
  // An assertion may move into a helper, if the test now calls one.
  const callsMore = [...(successor?.calls ?? [])].some((call) => !test.calls.has(call));
  return test.demands.flatMap((demand) => {
    const heir = heirs.get(demand);
    const isReached = heir && (heir.test.isCase || !test.isCase || callsMore);
    const fate = isReached ? heir.guards.find((kind) => !demand.guards.includes(kind)) : 'changed or removed';
    return fate ? [`\`${demand.shown}\`${test.name && ` in "${test.name}"`} was ${fate}`] : [];
  });
}

function pairDemands(old: Suite[], now: Suite[], successors: Map<Test, Test>): Map<Demand, Demand> {
  const demandsOf = (suites: Suite[]) =>
    suites.flatMap(({ tests, outside }) => [...tests, outside]).flatMap(({ demands }) => demands);
  const home = ({ test }: Demand) => {
    const { path, name } = successors.get(test) ?? test;
    return `${path}\0${name}`;
  };
  const blur = renamedNames(old, now);
  return pair(demandsOf(old), demandsOf(now), [
    (demand) => `${home(demand)}\0${demand.guards.join()}\0${demand.gist.join(' ')}`,
    (demand) => `${home(demand)}\0${demand.gist.join(' ')}`,
    (demand) => `${home(demand)}\0${demand.gist.map((token) => blur(demand.test.path, token)).join(' ')}`,
    ({ gist }) => gist.join(' '),
  ]);
}

/** Hides the names that a file has on one side only, which lets a renaming through. */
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
