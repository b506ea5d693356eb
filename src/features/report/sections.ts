import { dayAndTime, dotted, duration, spending } from '../../formats/phrasing.ts';
import { listed, paragraphs } from '../../formats/wording.ts';
import type { Fault, TaskRef } from '../../kernel/events.ts';
import { fateOf, PROOFS, sharesOf } from './labels.ts';
import { type Ink, section } from './markdown-writer.ts';
import type { FailedTask, LandedTask, Need, Recurrence, Report } from './model.ts';
import { specsSection } from './specs-section.ts';

const MOST_TO_READ_FIRST = 10;
const MOST_REMARKS = 10;
const LONGEST_QUESTION = 2000;

const FAULTS: Record<Fault, string> = {
  check: 'A check failed',
  review: 'The reviewer refused the work',
  'no-claim': 'The agent ended without a tick',
  engine: 'The engine did not finish',
  conflict: 'Work conflicted',
  'git-hook': 'A git hook refused the commit',
  secret: 'A secret was written to a file',
  other: 'One fault came back',
};

/** In the order of reading. One with nothing to say gives an empty text. */
export const SECTIONS: ((report: Report, ink: Ink) => string)[] = [
  opening,
  needsYou,
  readFirst,
  specsSection,
  tasksSection,
  failuresSection,
  changesSection,
  ({ recurring }, ink) =>
    section(
      'Faults that repeated',
      recurrences(recurring, ink, ({ tasks }) => listed(tasks)),
    ),
  timeAndMoney,
  ({ commands }, ink) =>
    section('Next', !ink.forSharing && ink.list(commands, ({ to, run }) => [`To ${to}: ${ink.code(run)}`])),
];

export function recurrences(all: readonly Recurrence[], ink: Ink, where: (one: Recurrence) => string): string {
  const linesOf = (one: Recurrence) => [
    `**${one.check ? `${ink.code(one.check, 80)} failed` : FAULTS[one.fault]}** ${one.times} times, in ${where(one)}`,
    `Most often: ${ink.text(one.example)}`,
    `Suggestion: ${ink.text(one.guardrail)}`,
  ];
  return ink.list(all, linesOf, MOST_REMARKS);
}

function named({ id, title }: TaskRef, ink: Ink): string {
  return ink.text(`${id} ${title}`, 100);
}

function opening({ run, verdict }: Report, ink: Ink): string {
  const about = dotted(
    `Run ${run.id}${run.branch ? ` on ${ink.code(run.branch)}` : ''}`,
    run.agents.length > 0 && ink.text(run.agents.join(', ')),
    [run.startedAt, run.lastEventAt].map(Date.parse).map(dayAndTime).join(' to '),
  );
  const logs = ink.forSharing ? '' : ` The logs are in ${ink.code(run.folder, Infinity)}.`;
  return paragraphs(
    '# Build report',
    `**${ink.text(verdict, 600)}**`,
    `${about}. Facts come from git and the checks; what follows "said" or "asks" is only an agent's word.${logs}`,
  );
}

function needsYou({ run, needs, tasks }: Report, ink: Ink): string {
  const lines = (need: Need) => {
    const lead = { question: 'The agent asks', blocked: 'Said to be blocked', failed: 'Parked' }[need.cause];
    return [
      `**${named(need, ink)}**${need.holdsUp.length > 0 ? `, holding up ${listed(need.holdsUp)}` : ''}`,
      `${lead}: ${ink.text(need.text, LONGEST_QUESTION)}`,
      ink.code(need.command),
    ];
  };
  const endedEarly = run.message === run.stop?.message ? 'The run ended early: ' : '';
  const elsewhere = tasks.filter(({ isOnBranch }) => !isOnBranch).map(({ id }) => id);
  const content = paragraphs(
    run.needsPerson && endedEarly + ink.text([run.message, ...run.advice].join(' '), 1000),
    elsewhere.length > 0 &&
      `The checked-out branch lacks ${listed(elsewhere)}, so the specs below are traced without that work.`,
    ink.list(needs, lines),
    needs.length > 0 && run.loop && !ink.forSharing && `Run these in the loop's folder, ${ink.code(run.root)}.`,
  );
  return section('Needs you', content || 'Nothing.');
}

function readFirst({ run, tasks }: Report, ink: Ink): string {
  const risky = tasks.filter(({ risks }) => risks.length > 0).sort((one, other) => other.risk - one.risk);
  const lines = (task: LandedTask) => [
    `**${named(task, ink)}**: ${ink.code(`git show ${task.commit.slice(0, 7)}`)}`,
    ...task.risks.map((risk) => ink.text(risk, 500)),
    task.review && `the reviewer said: ${ink.text(task.review.said)}`,
  ];
  const accepted = run.acceptedFailures;
  return section(
    'Read first',
    risky.length > 0 ? ink.list(risky, lines, MOST_TO_READ_FIRST) : tasks.length > 0 && 'No commit stands out.',
    accepted.length > 0 && `These tests fail, and were accepted as failing: ${ink.text(listed(accepted, 5))}`,
    ink.list(run.warnings, (warning) => [`The run warned: ${ink.text(warning, 500)}`], MOST_REMARKS),
  );
}

function tasksSection({ tasks, dropped }: Report, ink: Ink): string {
  const table = ink.table(tasks, {
    Task: (task) => named(task, ink),
    Commit: ({ commit }) => commit.slice(0, 7),
    Diff: ({ added, removed }) => `+${added} -${removed}`,
    Tests: ({ testsAdded }) => testsAdded !== null && `${testsAdded > 0 ? '+' : ''}${testsAdded}`,
    Proof: ({ proof }) => PROOFS[proof],
    Attempts: ({ attempts }) => String(attempts),
    Reviewer: ({ review }) => review && (review.accepted ? 'accepted' : 'refused'),
    Time: ({ durationMs }) => duration(durationMs),
    Cost: ({ spent }) => spending(spent),
    Transcript: ({ logs }) => ink.logLink(logs.at(-1)),
  });
  const gone = dropped.map((task) => named(task, ink));
  return section('Tasks', table, gone.length > 0 && `Landed, and dropped since: ${listed(gone)}.`);
}

function failuresSection({ failures }: Report, ink: Ink): string {
  const lines = (task: FailedTask) => {
    const { rejections, ref } = task;
    const last = rejections.at(-1);
    return [
      `**${named(task, ink)}**, ${fateOf(task)}`,
      ...rejections.map(({ reason, log }, at) => {
        const what = reason === rejections[at - 1]?.reason ? 'the same' : ink.text(reason);
        return dotted(`Attempt ${at + 1}: ${what}`, ink.logLink(log));
      }),
      last?.said && last.fault !== 'no-claim' && `The agent last said: ${ink.text(last.said)}`,
      ref && !ink.forSharing && `Its work is kept: ${ink.code(`git cherry-pick -n ${ref}`)}`,
    ];
  };
  return section('Failures', ink.list(failures, lines));
}

function changesSection({ changes: { plan, guide } }: Report, ink: Ink): string {
  const inPlan = plan.map((one) => {
    const when = one.during ? ` during ${one.during}` : '';
    return `Task ${one.change}${when}: ${named(one, ink)}`;
  });
  const inGuide = guide.flatMap(({ taskId, added, removed }) =>
    Object.entries({ 'added to': added, 'took from': removed }).flatMap(([verb, lines]) =>
      lines.length > 0 ? `${taskId} ${verb} the guide: ${ink.text(lines.join(' ').replace(/^- /, ''))}` : [],
    ),
  );
  const lists = [inPlan, inGuide].map((lines) => ink.list(lines, (line) => [line], 2 * MOST_REMARKS));
  return section('Changes to the plan and the guide', lists.filter(Boolean).join('\n'));
}

function timeAndMoney(report: Report, ink: Ink): string {
  const table = ink.table(sharesOf(report), {
    'Spent on': ({ name }) => name,
    Time: ({ ms }) => duration(ms),
    Cost: ({ spent }) => spending(spent),
  });
  return section('Time and money', table);
}
