// The parts of "Needs you" that name criteria and unfinished work.

import { dotted } from '../../formats/phrasing.ts';
import { counted, joined, listed, type Part } from '../../formats/wording.ts';
import {
  type CriteriaNeed,
  criteriaNeeds,
  type FailedCommand,
  type NeedingStatus,
  SEE_PICTURES,
} from './criteria-needs.ts';
import { passedOverText, STATUS_LABELS } from './labels.ts';
import type { MarkdownWriter } from './markdown-writer.ts';
import type { BrokenCheck, SpecTrace, Unfinished } from './model.ts';

const LONGEST_NOTE = 1000;

export function criteriaNeedsList(
  specs: readonly SpecTrace[],
  md: MarkdownWriter,
  wanted: readonly NeedingStatus[],
): string {
  const needs = criteriaNeeds(specs).filter(({ status }) => wanted.includes(status));
  return md.list(needs, (need) => linesOf(need, md));
}

function linesOf(
  { status, spec, names, text, failures, look, toDismiss, advice, command }: CriteriaNeed,
  md: MarkdownWriter,
): Part[] {
  const pictures = md.pictures([look, ...failures].flatMap((one) => one?.pictures ?? []));
  const subject = joined(' of ', [names && md.text(names), md.code(spec)]);
  return [
    joined(': ', [`**${subject}, ${STATUS_LABELS[status]}**`, text && md.text(text)]),
    ...failures.map((failure) => failureLine(failure, md)),
    look && `The examiner said: ${md.text(look.note, LONGEST_NOTE)}`,
    pictures && `Pictures${md.forSharing ? ', kept on the machine that ran it' : ''}: ${pictures}`,
    md.forSharing && command === SEE_PICTURES ? 'Judge it yourself.' : `${advice}: ${md.code(command)}`,
    toDismiss && md.text(toDismiss),
  ];
}

function failureLine({ command, verdict, summary, output, log }: FailedCommand, md: MarkdownWriter): string {
  const block = md.output(output);
  const said = !block && summary ? `: ${md.text(summary)}` : '';
  return dotted(`The command ${md.code(command)} ${verdict}${said}`, md.fileLink('log', log)) + block;
}

export function brokenChecksList(checks: readonly BrokenCheck[], md: MarkdownWriter): string {
  return md.list(checks, ({ id, title, check, advice, command }) => [
    `**${md.text(`${id} ${title}`, 100)}**: it has landed, and its check has broken since`,
    failureLine({ ...check, verdict: 'failed', log: null, pictures: [] }, md),
    `${advice}: ${md.code(command)}`,
  ]);
}

export function unfinishedList({ tasks, command, passedOver }: Unfinished, md: MarkdownWriter): string {
  const named = listed(
    tasks.map(({ id, title }) => md.text(`${id} ${title}`, 60)),
    5,
  );
  const items = [
    tasks.length > 0 && [
      `**${counted(tasks.length, 'task is', 'tasks are')} unfinished**: ${named}`,
      command
        ? `To build the rest: ${md.code(command)}`
        : `A run is at work. To follow it: ${md.code('vralphy logs -f')}`,
    ],
    passedOver.length > 0 && [`**${passedOverText(passedOver)}**`, `To see why: ${md.code('vralphy tasks')}`],
  ];
  return md.list(
    items.filter((item) => item !== false),
    (lines) => lines,
  );
}
