// The rows of `vralphy status` that are about the specs.

import { type CriteriaNeed, criteriaNeeds, outputExcerpt } from '../../features/report/criteria-needs.ts';
import {
  byUrgency,
  criteriaIn,
  isGap,
  legendFor,
  STATUS_LABELS,
  scenarioVerdict,
  tallyOf,
} from '../../features/report/labels.ts';
import type { BrokenCheck, CriterionTrace, ScenarioTrace, SpecTrace } from '../../features/report/model.ts';
import { groupBy } from '../../formats/group-by.ts';
import { atMost, counted, gist, joined, listed } from '../../formats/wording.ts';
import { inert } from '../../system/inert.ts';

const MOST_NEEDS = 8;
const MOST_OUTPUT_LINES = 8;
const MOST_PICTURES = 4;
const MOST_REMARKS = 4;

/** A tally, and the criteria that need a person. With `showsAll`, the others follow with their scenarios. */
export function criteriaRows(specs: readonly SpecTrace[], { showsAll }: { showsAll: boolean }): string[][] {
  const criteria = criteriaIn(specs);
  if (criteria.length === 0) return [];
  const needs = needRows(criteriaNeeds(specs));
  const explained = showsAll ? criteria : criteria.filter(({ status }) => status === 'tested');
  const summary = joined('\n', [
    tallyOf(criteria),
    legendFor(explained),
    ...(showsAll ? [] : atMost(MOST_REMARKS, remarksOn(specs))),
    !showsAll && needs.length > MOST_NEEDS && 'Not all that need you are below. See: vralphy status --verbose',
  ]);
  return [['Specs', summary], ...(showsAll ? [...needs, ...specs.flatMap(otherRows)] : needs.slice(0, MOST_NEEDS))];
}

export function brokenCheckRows(checks: readonly BrokenCheck[]): string[][] {
  return checks.slice(0, MOST_NEEDS).map(({ id, title, check, advice, command }) => {
    const failure = commandLines({ ...check, pictures: [] }, 'failed');
    return [
      STATUS_LABELS.failing,
      [`The check of ${id} ${gist(title, 70)}`, ...failure, `${advice}: ${command}`].join('\n'),
    ];
  });
}

/** The criteria whose evidence no row of `needRows` shows. */
function otherRows({ path, criteria }: SpecTrace): string[][] {
  const others = criteria.filter(({ status }) => status !== 'failing' && status !== 'look');
  return others.toSorted(byUrgency).map((criterion) => criterionRow(path, criterion));
}

/** The scenarios that neither fail nor prove anything, with those that ended alike on one line. */
function remarksOn(specs: readonly SpecTrace[]): string[] {
  const weak = specs.flatMap(({ path, criteria }) =>
    criteria.flatMap(({ id, scenarios }) =>
      scenarios
        .filter(
          ({ status, failsWithoutWork, isCurrent }) =>
            status !== 'failed' && status !== 'skipped' && !(failsWithoutWork !== false && isCurrent),
        )
        .map((scenario) => ({ name: nameOf(path, id), verdict: scenarioVerdict(scenario) })),
    ),
  );
  return [...groupBy(weak, ({ verdict }) => verdict)].map(([verdict, alike]) => {
    const names = listed([...new Set(alike.map(({ name }) => name))], 3);
    return `${alike.length > 1 ? `Each of ${counted(alike.length, 'scenario')}` : 'A scenario'} of ${names} ${verdict}.`;
  });
}

/** Stale and unplanned criteria have no evidence to show, so those of all the specs share a row. */
function needRows(needs: readonly CriteriaNeed[]): string[][] {
  const gaps = groupBy(
    needs.filter(({ status }) => isGap(status)),
    ({ status, advice }) => status + advice,
  );
  const gapRows = [...gaps.values()].flatMap((alike) => {
    const names = listed(
      alike.map((need) => nameOf(need.spec, need.names)),
      5,
    );
    return alike
      .slice(0, 1)
      .map(({ status, advice, command }) => [STATUS_LABELS[status], `${names}\n${advice}: ${command}`]);
  });
  return [...needs.filter(({ status }) => !isGap(status)).map(needRow), ...gapRows];
}

function needRow({ status, spec, names, text, failures, look, toDismiss, advice, command }: CriteriaNeed): string[] {
  const lines = [
    joined(': ', [nameOf(spec, names), text && gist(text, 120)]),
    ...failures.flatMap((failure) => commandLines(failure, failure.verdict)),
    ...lookLines(look),
    `${advice}: ${command}`,
    ...(toDismiss ? [toDismiss] : []),
  ];
  return [STATUS_LABELS[status], lines.join('\n')];
}

function criterionRow(spec: string, { id, text, status, scenarios }: CriterionTrace): string[] {
  const lines = scenarios.flatMap((scenario) => commandLines(scenario, scenarioVerdict(scenario)));
  return [STATUS_LABELS[status], [`${nameOf(spec, id)}: ${gist(text, 120)}`, ...lines].join('\n')];
}

function commandLines(
  { command, output, summary, pictures }: Pick<ScenarioTrace, 'command' | 'output' | 'summary' | 'pictures'>,
  verdict: string,
): string[] {
  const excerpt = outputExcerpt(inert(output) || summary, MOST_OUTPUT_LINES);
  // The bar keeps a program's output from passing for vralphy's own words.
  const quoted = excerpt ? excerpt.split('\n').map((line) => `| ${line}`) : [];
  return [`\`${gist(command, 200)}\` ${verdict}`, ...quoted, ...pictureLines(pictures)];
}

function lookLines(look: CriterionTrace['look']): string[] {
  return look ? [`The examiner said: ${gist(look.note, 300)}`, ...pictureLines(look.pictures)] : [];
}

function pictureLines(paths: readonly string[]): string[] {
  return atMost(
    MOST_PICTURES,
    paths.map((path) => `Picture: ${gist(path, 1000)}`),
  );
}

function nameOf(spec: string, ids: string | null): string {
  return joined('#', [spec, ids]);
}
