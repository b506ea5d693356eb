import type { View } from '../../config/session.ts';
import { challengeText } from '../../features/report/labels.ts';
import { isUndecided, type ReviewedTask, type ReviewQueue } from '../../features/report/review/queue.ts';
import { dotted } from '../../formats/phrasing.ts';
import { oneLine } from '../../formats/text.ts';
import { counted, gist } from '../../formats/wording.ts';
import { inert } from '../../system/inert.ts';
import { type Colours, coloursFor, say, table } from './say.ts';

const PROOFS: Record<ReviewedTask['proof'], string> = {
  challenged: 'its tests fail without the work',
  'own-check': 'its own check failed before the work, and passes after it',
  'passed-before': 'the general checks only: its own check passed all along',
  general: 'the general checks only',
  unchecked: 'none: no check ran',
};

export function queueTable({ run, tasks, dropped }: ReviewQueue): string {
  if (tasks.length + dropped.length === 0) return `The run ${run.id} landed no task, so there is nothing to review.`;
  const rows = [
    ...tasks.map(({ id, decision, commit, title, risks }) => [
      id,
      decision === 'redo' ? 'dropped' : (decision ?? 'to review'),
      commit.slice(0, 7),
      [title, ...risks.map((risk) => `! ${oneLine(risk)}`)].join('\n'),
    ]),
    ...dropped.map(({ id, title }) => [id, 'dropped', '', title]),
  ];
  const next = tasks.find(isUndecided)?.id;
  const hint = next
    ? `Read one with: vralphy review show ${next}\nThen: vralphy review accept ${next}, drop ${next} or redo ${next} "comment"`
    : 'Every task has been reviewed.';
  return `Run ${run.id}, riskiest first:\n${table(rows)}\n\n${hint}`;
}

/** The diff comes first, so that the evidence stays on screen above the question that follows. */
export function taskCard(task: ReviewedTask, diff: string, mostLines = Number.POSITIVE_INFINITY): string {
  const colours = coloursFor(process.stdout);
  const lines = inert(diff || 'It changes nothing but the plan.').split('\n');
  const { checks, review, said } = task;
  const facts = [
    ['commit', dotted(task.commit.slice(0, 7), `+${task.added} -${task.removed}`, counted(task.attempts, 'attempt'))],
    ['proof', PROOFS[task.proof]],
    ...checks.map(({ name, status }) => ['check', `${status}: ${gist(name, 200)}`]),
    ...task.risks.map((risk) => ['risk', oneLine(risk)]),
    ...(task.challenge ? [['challenge', gist(challengeText(task), 400)]] : []),
    ...(review ? [['reviewer said', gist(review.said, 400)]] : []),
    ...task.notes.map((note) => ['agent noted', gist(note, 400)]),
    ...(said ? [['agent said', gist(said, 400)]] : []),
    ...(task.decision ? [['decision', task.decision]] : []),
  ];
  return [
    ...lines.slice(0, mostLines).map((line) => diffLine(line, colours)),
    ...(lines.length > mostLines ? [colours.dim(`and ${counted(lines.length - mostLines, 'more line')}`)] : []),
    '',
    colours.bold(inert(`${task.id} ${task.title}`)),
    inert(table(facts)),
    '',
  ].join('\n');
}

function diffLine(line: string, { bold, cyan, green, red }: Colours): string {
  if (/^(?:diff |index |\+\+\+ |--- )/.test(line)) return bold(line);
  if (line.startsWith('@@')) return cyan(line);
  return line.startsWith('+') ? green(line) : line.startsWith('-') ? red(line) : line;
}

/** Shows only the checks of a revert's run. The command itself prints the outcome. */
export function revertView(): View {
  return {
    say,
    show(entry) {
      if (entry.type === 'run-started' && entry.header.sandbox?.on === false)
        say('note', `unconfined: ${entry.header.sandbox.why}`);
      if (entry.type === 'check-started') say('note', `checking the revert: ${gist(entry.name, 200)}`);
    },
  };
}
