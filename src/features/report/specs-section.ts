import { atMost, joined, listed, paragraphs } from '../../formats/wording.ts';
import { needsPerson } from './criteria-needs.ts';
import {
  byUrgency,
  criteriaIn,
  failingFirst,
  legendFor,
  PROOFS,
  STATUS_LABELS,
  scenarioVerdict,
  tallyOf,
} from './labels.ts';
import { type MarkdownWriter, section } from './markdown-writer.ts';
import type { CriterionTrace, Evidence, Report, ScenarioTrace, SpecTrace } from './model.ts';

const MOST_EVIDENCE = 4;
const MOST_SCENARIOS = 4;
const LONGEST_QUOTED_OUTPUT = 80;

export function specsSection({ specs }: Report, md: MarkdownWriter): string {
  const traced = specs.filter(({ criteria }) => criteria.length > 0);
  if (traced.length === 0) return '';
  return section(
    'Specs',
    `${tallyOf(criteriaIn(traced))}.`,
    legendFor(criteriaIn(traced)),
    md.blocks(failingFirst(traced), (spec) => specBlock(spec, md)),
  );
}

function specBlock({ path, exam, criteria }: SpecTrace, md: MarkdownWriter): string {
  return paragraphs(
    `### ${md.code(path)}: ${tallyOf(criteria)}`,
    md.table(criteria.toSorted(byUrgency), {
      Criterion: ({ id, text }) => md.text(`${id ?? ''} ${text}`, 120),
      Status: ({ status }) => (needsPerson(status) ? `**${STATUS_LABELS[status]}**` : STATUS_LABELS[status]),
      Scenarios: (criterion) => scenariosText(criterion, md),
      Pictures: ({ scenarios, look }) =>
        md.pictures(
          [look, ...scenarios].flatMap((one) => one?.pictures ?? []),
          4,
        ),
      Tasks: ({ evidence }) => {
        const newest = evidence.slice(-MOST_EVIDENCE).map((one) => evidenceText(one, md));
        const earlier = evidence.slice(0, -MOST_EVIDENCE).map(({ taskId }) => taskId);
        return [listed(earlier, 3), ...newest].filter(Boolean).join('; ');
      },
    }),
    exam && `Its exam is ${md.code(exam)}.`,
  );
}

function scenariosText({ scenarios, look }: CriterionTrace, md: MarkdownWriter): string {
  const ranked = scenarios.toSorted(
    (one, other) => Number(one.status === 'passed') - Number(other.status === 'passed'),
  );
  const texts = atMost(
    MOST_SCENARIOS,
    ranked.map((one) => scenarioText(one, md)),
  );
  return joined('; ', [...texts, look && `the examiner said: ${md.text(look.note, 160)}`]);
}

/** The output of a failure is under "Needs you". That of a pass is quoted only if it is short. */
function scenarioText(scenario: ScenarioTrace, md: MarkdownWriter): string {
  const { command, status, note, output, log } = scenario;
  const isQuoted = status === 'passed' && output.trim() !== '' && output.length <= LONGEST_QUOTED_OUTPUT;
  return joined(' ', [
    `${md.code(command, 100)} ${scenarioVerdict(scenario)}${isQuoted ? `, printing ${md.code(output)}` : ''}`,
    status === 'withdrawn' && note && `(said: ${md.text(note)})`,
    !isQuoted && output.trim() !== '' && md.fileLink('output', log),
  ]);
}

function evidenceText(
  { taskId, state, commit, proof, checks, brokenChecks, isLoose, isOutdated }: Evidence,
  md: MarkdownWriter,
): string {
  const task = md.text(taskId);
  if (!commit || !proof) return state === 'ticked' ? `${task} has no commit: your word` : `${task} is ${state}`;
  const landed = `${task} ${commit.slice(0, 7)}`;
  if (isOutdated) return `${landed}, for an earlier wording`;
  if (brokenChecks.length > 0) return `${landed}, whose check now fails`;
  if (isLoose) return `${landed}, which does not name it`;
  const commands = checks.map((check) => md.code(check, 80)).join(' and ');
  if (commands && proof === 'own-check') return `${landed}, ${commands}`;
  return `${landed}, ${commands && proof === 'passed-before' ? `${commands} passed all along` : PROOFS[proof]}`;
}
