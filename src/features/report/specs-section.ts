import { listed, paragraphs } from '../../formats/wording.ts';
import { LEGEND, PROOFS, STANDINGS } from './labels.ts';
import { type Ink, section } from './markdown-writer.ts';
import type { CriterionStatus, CriterionTrace, Evidence, Report, SpecTrace } from './model.ts';

const MOST_EVIDENCE = 4;

const ORDER = Object.keys(STANDINGS) as CriterionStatus[];

export function specsSection({ specs }: Report, ink: Ink): string {
  const traced = specs.filter(({ criteria }) => criteria.length > 0);
  if (traced.length === 0) return '';
  return section(
    'Specs',
    `${tally(traced.flatMap(({ criteria }) => criteria))}. ${LEGEND}`,
    ink.each(traced, (spec) => specBlock(spec, ink)),
  );
}

function specBlock({ path, criteria }: SpecTrace, ink: Ink): string {
  const ranked = criteria.toSorted((one, other) => ORDER.indexOf(one.status) - ORDER.indexOf(other.status));
  return paragraphs(
    `### ${ink.code(path)}: ${tally(criteria)}`,
    ink.table(ranked, {
      Criterion: ({ id, text }) => ink.text(`${id ?? ''} ${text}`, 120),
      Status: ({ status }) =>
        ['stale', 'unplanned'].includes(status) ? `**${STANDINGS[status]}**` : STANDINGS[status],
      Evidence: ({ evidence }) => {
        const newest = evidence.slice(-MOST_EVIDENCE).map((one) => evidenceText(one, ink));
        const earlier = evidence.slice(0, -MOST_EVIDENCE).map(({ taskId }) => taskId);
        return [listed(earlier, 3), ...newest].filter(Boolean).join('; ');
      },
    }),
  );
}

function tally(criteria: readonly CriterionTrace[]): string {
  return ORDER.toReversed()
    .map((standing) => [criteria.filter(({ status }) => status === standing).length, STANDINGS[standing]])
    .flatMap(([count, label]) => (count ? `${count} ${label}` : []))
    .join(', ');
}

function evidenceText({ taskId, state, commit, proof, checks, isLoose, isOutdated }: Evidence, ink: Ink): string {
  const task = ink.text(taskId);
  if (!commit || !proof) return state === 'ticked' ? `${task} has no commit: your word` : `${task} is ${state}`;
  const landed = `${task} ${commit.slice(0, 7)}`;
  if (isOutdated) return `${landed}, for an earlier wording`;
  if (isLoose) return `${landed}, which does not name it`;
  const commands = checks.map((check) => ink.code(check, 80)).join(' and ');
  if (commands && proof === 'own-check') return `${landed}, ${commands}`;
  return `${landed}, ${commands && proof === 'passed-before' ? `${commands} passed all along` : PROOFS[proof]}`;
}
