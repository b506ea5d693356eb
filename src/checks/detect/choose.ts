// Joins the checks that CI runs with those that the manifests suggest. Where both run a tool, CI's way of running it wins.

import type { Candidate, LeftOut } from './candidate.ts';
import type { Refused } from './ci/checks.ts';
import type { ToolUse } from './trace.ts';

const WIDE_OPTION = / (?:--workspace|--all|--all-features|--all-targets|-race)(?= |$)|\b(?:verify|check|build)\b/g;

export function choose(
  fromManifests: readonly Candidate[],
  { taken, refused }: { taken: readonly Candidate[]; refused: readonly Refused[] },
): { chosen: Candidate[]; leftOut: LeftOut[] } {
  const isSuggested = ({ run }: Candidate) => fromManifests.some((one) => one.run === run);
  const isInCi = ({ run }: Candidate) => taken.some((one) => one.run === run);
  const kept = fromManifests.filter((one) => !isInCi(one) && !isReplaced(one, taken, refused));

  // CI runs one tool in many ways, for versions and platforms. The least wanted ways go first, if others do their work.
  const worth = (one: Candidate) => [
    -one.tools.flatMap(({ limits }) => limits).length,
    one.run.match(WIDE_OPTION)?.length ?? 0,
    Number(isSuggested(one)),
    -one.run.length,
  ];
  const byWorth = (a: Candidate, b: Candidate) =>
    worth(a).reduce((order, value, at) => order || value - (worth(b)[at] ?? 0), 0);
  let chosen = [...taken, ...kept];
  const leftOut: LeftOut[] = [];
  for (const one of taken.toSorted(byWorth)) {
    const others = chosen.filter((other) => other !== one);
    const coverers = one.tools.map((tool) => others.find(({ tools }) => tools.some((other) => covers(other, tool))));
    if (coverers.includes(undefined)) continue;
    chosen = others;
    leftOut.push({ run: one.run, why: 'another check runs the same tool' });
  }
  return { chosen, leftOut };
}

function covers(wide: ToolUse, narrow: ToolUse): boolean {
  return isSameUse(wide, narrow) && wide.limits.every((limit) => narrow.limits.includes(limit));
}

function isSameUse(a: ToolUse, b: ToolUse): boolean {
  return a.name === b.name && a.folder === b.folder;
}

function isReplaced(suggested: Candidate, taken: readonly Candidate[], refused: readonly Refused[]): boolean {
  const inCi = taken.flatMap(({ tools }) => tools);
  if (suggested.kind !== 'test') {
    const { tools, unknown } = suggested;
    return tools.length > 0 && unknown.length === 0 && tools.every((tool) => inCi.some((one) => isSameUse(one, tool)));
  }
  const suites = suggested.tools.filter(({ kind }) => kind === 'test');
  const standInsFor = ({ toolchain, folder }: ToolUse) =>
    inCi.filter((one) => one.kind === 'test' && one.toolchain === toolchain && one.folder === folder);
  if (suites.length === 0 || suites.some((suite) => standInsFor(suite).length === 0)) return false;
  if (suites.every((suite) => standInsFor(suite).some((one) => covers(one, suite) || one.limits.length === 0)))
    return true;
  // CI's checks run a part of the tests. That part is all that CI asks for, unless it runs more in a step that was refused.
  return !refused.some(
    ({ isForPullRequests, run, tools, unknown }) =>
      isForPullRequests &&
      (tools.some((tool) => suites.some((suite) => covers(tool, suite))) ||
        (unknown.length > 0 && /test|spec|\b[tn]ox\b|\bcov|workflows\//.test(run))),
  );
}
