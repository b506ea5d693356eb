import { listed, paragraphs } from '../../formats/wording.ts';
import { isGap, LEGEND, PROOFS, STATUS_LABELS } from './labels.ts';
import { type MarkdownWriter, section } from './markdown-writer.ts';
import type { CriterionStatus, CriterionTrace, Evidence, Report, SpecTrace } from './model.ts';

const MOST_EVIDENCE = 4;

const ORDER = Object.keys(STATUS_LABELS) as CriterionStatus[];

export function specsSection({ specs }: Report, md: MarkdownWriter): string {
  const traced = specs.filter(({ criteria }) => criteria.length > 0);
  if (traced.length === 0) return '';
  return section(
    'Specs',
    `${tally(traced.flatMap(({ criteria }) => criteria))}. ${LEGEND}`,
    md.blocks(traced, (spec) => specBlock(spec, md)),
  );
}

function specBlock({ path, criteria }: SpecTrace, md: MarkdownWriter): string {
  const ranked = criteria.toSorted((one, other) => ORDER.indexOf(one.status) - ORDER.indexOf(other.status));
  return paragraphs(
    `### ${md.code(path)}: ${tally(criteria)}`,
    md.table(ranked, {
      Criterion: ({ id, text }) => md.text(`${id ?? ''} ${text}`, 120),
      Status: ({ status }) => (isGap(status) ? `**${STATUS_LABELS[status]}**` : STATUS_LABELS[status]),
      Evidence: ({ evidence }) => {
        const newest = evidence.slice(-MOST_EVIDENCE).map((one) => evidenceText(one, md));
        const earlier = evidence.slice(0, -MOST_EVIDENCE).map(({ taskId }) => taskId);
        return [listed(earlier, 3), ...newest].filter(Boolean).join('; ');
      },
    }),
  );
}

function tally(criteria: readonly CriterionTrace[]): string {
  return ORDER.toReversed()
    .map((wanted) => [criteria.filter(({ status }) => status === wanted).length, STATUS_LABELS[wanted]])
    .flatMap(([count, label]) => (count ? `${count} ${label}` : []))
    .join(', ');
}

function evidenceText(
  { taskId, state, commit, proof, checks, isLoose, isOutdated }: Evidence,
  md: MarkdownWriter,
): string {
  const task = md.text(taskId);
  if (!commit || !proof) return state === 'ticked' ? `${task} has no commit: your word` : `${task} is ${state}`;
  const landed = `${task} ${commit.slice(0, 7)}`;
  if (isOutdated) return `${landed}, for an earlier wording`;
  if (isLoose) return `${landed}, which does not name it`;
  const commands = checks.map((check) => md.code(check, 80)).join(' and ');
  if (commands && proof === 'own-check') return `${landed}, ${commands}`;
  return `${landed}, ${commands && proof === 'passed-before' ? `${commands} passed all along` : PROOFS[proof]}`;
}
