import type { FileDiff, Finding } from '../../kernel/check.ts';
import { isName } from './code.ts';
import { pair } from './pair.ts';
import { isTestCode, languageOf, staysInSight } from './paths.ts';
import { type Demand, readSuite, type Suite, type Test } from './suite.ts';

/** Words whose exchange changes what is demanded, and so is no mere renaming. */
const MEANINGFUL =
  /^(?:to[A-Z]|assert|is[A-Z]|Status|(?:not|[tT]rue|[fF]alse|null|[nN]il|None|undefined|[oO]k|Some|Err|in|is|or|and|[A-Z_]+)$)|[eE]qual|Error|Exception/;

/** Compares the tests on both sides of a whole change, so that a test may move between files. */
export function compareTests(diffs: readonly FileDiff[], operands: string[]): Finding[] {
  const suites = (side: 'before' | 'after') =>
    diffs.flatMap((diff) => {
      const language = languageOf(diff.path);
      return language && diff[side]
        ? [readSuite(diff.path, diff[side], language, isTestCode(diff.path) || language !== 'rust')]
        : [];
    });
  const old = suites('before');
  const now = suites('after');
  const successors = pairTests(old, now, operands);
  const deleted = new Set(diffs.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  return [...lostDemands(old, now, successors, deleted), ...newMarks(old, now, successors)];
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

interface Placed extends Demand {
  test: Test;
}

function lostDemands(old: Suite[], now: Suite[], successors: Map<Test, Test>, deleted: Set<string>): Finding[] {
  const heirs = pairDemands(old, now, successors);
  const findings = old.flatMap((suite) =>
    [...suite.tests, suite.outside].flatMap((test) => {
      const fates = heirs.get(test) ?? [];
      // A test whose every assertion went into other tests of its file was split or merged.
      const absorbed = fates.length > 0 && fates.every(({ heir }) => heir?.test.name && heir.test.path === test.path);
      if (test.name && !successors.has(test) && !absorbed) {
        const how = deleted.has(test.path)
          ? 'was deleted with its file, or moved out of'
          : 'was removed, or hidden from';
        return [{ path: test.path, text: `test "${test.name}" ${how} the runner's sight` }];
      }
      return fates.flatMap(({ demand, heir }) => {
        const guard = heir?.guards.find((kind) => !demand.guards.includes(kind));
        const where = test.name ? ` in "${test.name}"` : '';
        return heir && !guard
          ? []
          : [{ path: test.path, text: `\`${demand.shown}\`${where} was ${guard ?? 'changed or removed'}` }];
      });
    }),
  );
  return findings;
}

function pairDemands(old: Suite[], now: Suite[], successors: Map<Test, Test>) {
  const place = (suites: Suite[]) =>
    suites
      .flatMap(({ tests, outside }) => [...tests, outside])
      .flatMap((test) => test.demands.map((demand): Placed => ({ ...demand, test })));
  const home = ({ test }: Placed) => {
    const { path, name } = successors.get(test) ?? test;
    return `${path}\0${name}`;
  };
  const before = place(old);
  const blur = renamedNames(old, now);
  const pairs = pair(before, place(now), [
    (demand) => `${home(demand)}\0${demand.guards.join()}\0${demand.gist.join(' ')}`,
    (demand) => `${home(demand)}\0${demand.gist.join(' ')}`,
    (demand) => `${home(demand)}\0${demand.gist.map((token) => blur(demand.test.path, token)).join(' ')}`,
    ({ gist }) => gist.join(' '),
  ]);
  const fates = new Map<Test, { demand: Placed; heir: Placed | undefined }[]>();
  for (const demand of before) {
    if (!fates.has(demand.test)) fates.set(demand.test, []);
    fates.get(demand.test)?.push({ demand, heir: pairs.get(demand) });
  }
  return fates;
}

/** Hides the names that a file has on one side only, which lets a renaming through. */
function renamedNames(old: Suite[], now: Suite[]): (path: string, token: string) => string {
  const sides = [old, now].map((suites) => new Map(suites.map(({ path, names }) => [path, names])));
  return (path, token) =>
    isName(token) && !MEANINGFUL.test(token) && sides.some((side) => !side.get(path)?.has(token)) ? '?' : token;
}

function newMarks(old: Suite[], now: Suite[], successors: Map<Test, Test>): Finding[] {
  const renamed = new Map([...successors].map(([from, to]) => [`${from.path}\0${from.name}`, to.name]));
  const existing = new Set([...successors.values()].map(({ path, name }) => `${path}\0${name}`));
  const before = old.flatMap(({ path, marks }) =>
    marks.map((mark) => ({ ...mark, path, owner: renamed.get(`${path}\0${mark.owner}`) ?? mark.owner })),
  );
  const after = now.flatMap(({ path, marks }) => marks.map((mark) => ({ ...mark, path })));
  const known = pair(after, before, [({ label, condition, owner }) => `${label}\0${condition}\0${owner}`]);
  return after
    .filter((mark) => !known.has(mark) && (!mark.ordinaryWhenNew || existing.has(`${mark.path}\0${mark.owner}`)))
    .map(({ path, label, owner }) => ({ path, text: `added ${label}${owner ? ` to "${owner}"` : ''}` }));
}
