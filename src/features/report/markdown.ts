import { groupBy } from '../../formats/group-by.ts';
import { isLockfile } from '../../formats/manifests.ts';
import { dayAndTime, dotted, duration, spending } from '../../formats/phrasing.ts';
import { atMost, joined, listed, paragraphs } from '../../formats/wording.ts';
import { changedSpecsText, HOW_TO_SETTLE, leadsToReport } from '../../journal/status.ts';
import type { Fault, TaskRef } from '../../kernel/events.ts';
import { challengeText, failureText, PROOFS, sharesOf } from './labels.ts';
import { MarkdownWriter, section } from './markdown-writer.ts';
import type { FailedTask, LandedTask, Need, Recurrence, Report } from './model.ts';
import { brokenChecksList, criteriaNeedsList, unfinishedList } from './outstanding-lists.ts';
import { specsSection } from './specs-section.ts';

const ROWS_TO_TRY = [Infinity, 200, 100, 50, 25, 10, 5, 2];
const CUT = '\n\nCut to fit. `vralphy report` prints the rest.\n';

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

/** In the order in which they are printed. A section with nothing to say returns an empty text. */
const SECTIONS: ((report: Report, md: MarkdownWriter) => string)[] = [
  opening,
  needsYou,
  readFirst,
  specsSection,
  tasksSection,
  notesSection,
  failuresSection,
  flakySection,
  mergesSection,
  changesSection,
  ({ recurring }, md) =>
    section(
      'Faults that repeated',
      recurrences(recurring, md, ({ tasks }) => listed(tasks)),
    ),
  timeAndMoney,
  ({ commands }, md) =>
    section('Next', !md.forSharing && md.list(commands, ({ to, run }) => [`To ${to}: ${md.code(run)}`])),
];

/**
 * `forSharing` is for a pull request: it names no path of this machine, and notifies or closes nothing. To fit
 * `maxChars`, every list is shortened before any section is lost.
 */
export function reportMarkdown(
  report: Report,
  { forSharing = false, maxChars = Infinity }: { forSharing?: boolean; maxChars?: number } = {},
): string {
  let text = '';
  for (const rows of ROWS_TO_TRY) {
    const md = new MarkdownWriter(forSharing ? report.run : null, rows);
    text = `${paragraphs(...SECTIONS.map((write) => write(report, md)))}\n`;
    if (text.length <= maxChars) return text;
  }
  // Half a line could end inside a code span, and turn its text into markup.
  const wholeLines = text.slice(0, Math.max(0, text.lastIndexOf('\n', maxChars - CUT.length)));
  return (wholeLines.trimEnd() + CUT).slice(0, maxChars);
}

export function recurrences(
  all: readonly Recurrence[],
  md: MarkdownWriter,
  where: (one: Recurrence) => string,
): string {
  const linesOf = (one: Recurrence) => [
    `**${one.check ? `${md.code(one.check, 80)} failed` : FAULTS[one.fault]}** ${one.times} times, in ${where(one)}`,
    `Most often: ${md.text(one.example)}`,
    `Suggestion: ${md.text(one.guardrail)}`,
  ];
  return md.list(all, linesOf, MOST_REMARKS);
}

function named({ id, title }: TaskRef, md: MarkdownWriter): string {
  return md.text(`${id} ${title}`, 100);
}

function opening({ run, verdict }: Report, md: MarkdownWriter): string {
  const about = dotted(
    `Run ${run.id}${run.branch ? ` on ${md.code(run.branch)}` : ''}`,
    run.agents.length > 0 && md.text(run.agents.join(', ')),
    [run.startedAt, run.lastEventAt].map(Date.parse).map(dayAndTime).join(' to '),
  );
  const logs = md.forSharing ? '' : ` The logs are in ${md.code(run.folder, Infinity)}.`;
  return paragraphs(
    run.workflow === 'verify' ? '# Verification report' : '# Build report',
    `**${md.text(verdict, 600)}**`,
    `${about}. Facts come from git and the checks; what follows "said" or "asks" is only an agent's word.${logs}`,
  );
}

function needsYou(report: Report, md: MarkdownWriter): string {
  const { run, needs, brokenChecks, doubts, changedSpecs, tasks, specs, unfinished } = report;
  const lines = (need: Need) => {
    const lead = { question: 'The agent asks', blocked: 'Said to be blocked', failed: 'Parked' }[need.cause];
    return [
      `**${named(need, md)}**${need.holdsUp.length > 0 ? `, holding up ${listed(need.holdsUp)}` : ''}`,
      `${lead}: ${md.text(need.text, LONGEST_QUESTION)}`,
      md.code(need.command),
    ];
  };
  const endedEarly = run.message === run.stop?.message && run.state !== 'needs-person' ? 'The run ended early: ' : '';
  const elsewhere = tasks.filter(({ isOnBranch }) => !isOnBranch).map(({ id }) => id);
  const outstanding = joined('\n', [
    criteriaNeedsList(specs, md, ['failing']),
    brokenChecksList(brokenChecks, md),
    md.list(needs, lines),
    criteriaNeedsList(specs, md, ['look', 'stale', 'unplanned']),
    unfinishedList(unfinished, md),
  ]);
  const content = paragraphs(
    run.needsPerson &&
      endedEarly + md.text([run.message, ...run.advice.filter((line) => !leadsToReport(line))].join(' '), 1000),
    elsewhere.length > 0 &&
      `The checked-out branch lacks ${listed(elsewhere)}, so the specs below are traced without that work.`,
    outstanding,
    changedSpecs.length > 0 && md.text(changedSpecsText(changedSpecs), 1000),
    doubtsText(doubts, md),
    (outstanding !== '' || doubts.length > 0) &&
      run.loop &&
      !md.forSharing &&
      `Run these in the loop's folder, ${md.code(run.root)}.`,
  );
  return section('Needs you', content || 'Nothing.');
}

function doubtsText(doubts: Report['doubts'], md: MarkdownWriter): string | false {
  const lines = ([command, ofTask]: [string, Report['doubts']]) => [
    ofTask[0] && `**${named(ofTask[0], md)}**`,
    ...ofTask.map(({ text }) => `The builder doubts: ${md.text(text, LONGEST_QUESTION)}`),
    md.code(command),
  ];
  return doubts.length > 0 && paragraphs(HOW_TO_SETTLE, md.list([...groupBy(doubts, ({ command }) => command)], lines));
}

function notesSection({ tasks }: Report, md: MarkdownWriter): string {
  const noted = tasks.filter(({ notes }) => notes.length > 0);
  const lines = (task: LandedTask) => [
    `**${named(task, md)}**`,
    ...atMost(MOST_REMARKS, task.notes).map((note) => `Its builder said: ${md.text(note, 500)}`),
  ];
  return section("Builders' notes", md.list(noted, lines));
}

function readFirst({ run, tasks }: Report, md: MarkdownWriter): string {
  const risky = tasks.filter(({ risks }) => risks.length > 0).sort((one, other) => other.risk - one.risk);
  const lines = (task: LandedTask) => [
    `**${named(task, md)}**: ${md.code(`git show ${task.commit.slice(0, 7)}`)}`,
    ...task.risks.map((risk) => md.text(risk, 500)),
    task.review && `the reviewer said: ${md.text(task.review.said)}`,
  ];
  const accepted = run.acceptedFailures;
  return section(
    'Read first',
    risky.length > 0 ? md.list(risky, lines, MOST_TO_READ_FIRST) : tasks.length > 0 && 'No commit stands out.',
    accepted.length > 0 && `These tests fail, and were accepted as failing: ${md.text(listed(accepted, 5))}`,
    md.list(run.warnings, (warning) => [`The run warned: ${md.text(warning, 500)}`], MOST_REMARKS),
  );
}

function tasksSection({ tasks, dropped }: Report, md: MarkdownWriter): string {
  const table = md.table(tasks, {
    Task: (task) => named(task, md),
    Commit: ({ commit }) => commit.slice(0, 7),
    Diff: ({ added, removed }) => `+${added} -${removed}`,
    Tests: ({ testsAdded }) => testsAdded !== null && `${testsAdded > 0 ? '+' : ''}${testsAdded}`,
    Proof: ({ proof }) => PROOFS[proof],
    Attempts: ({ attempts }) => String(attempts),
    Reviewer: ({ review }) => review && (review.accepted ? 'accepted' : 'refused'),
    Time: ({ durationMs }) => duration(durationMs),
    Cost: ({ spent }) => spending(spent),
    Transcript: ({ logs }) => md.logLink(logs.at(-1)),
  });
  const gone = dropped.map((task) => named(task, md));
  const challenged = tasks.filter(
    ({ challenge }) =>
      challenge && (challenge.runs > 0 || challenge.untested.length > 0 || challenge.verdict === 'hollow'),
  );
  const challenges = md.list(challenged, (task) => [`${task.id}: ${md.text(challengeText(task), 600)}`], MOST_REMARKS);
  return section('Tasks', table, challenges, gone.length > 0 && `Landed, and dropped since: ${listed(gone)}.`);
}

function failuresSection({ failures }: Report, md: MarkdownWriter): string {
  const lines = (task: FailedTask) => {
    const { rejections, ref } = task;
    const last = rejections.at(-1);
    return [
      `**${named(task, md)}**, ${failureText(task)}`,
      ...rejections.map(({ reason, log }, at) => {
        const what = reason === rejections[at - 1]?.reason ? 'the same' : md.text(reason);
        return dotted(`Attempt ${at + 1}: ${what}`, md.logLink(log));
      }),
      last?.said && last.fault !== 'no-claim' && `The agent last said: ${md.text(last.said)}`,
      ref && !md.forSharing && `Its work is kept: ${md.code(`git cherry-pick -n ${ref}`)}`,
    ];
  };
  return section('Failures', md.list(failures, lines));
}

function flakySection({ flaky }: Report, md: MarkdownWriter): string {
  const each = flaky.flatMap(({ tests, ...rest }) =>
    (tests.length > 0 ? tests : ['']).map((test) => ({ ...rest, test })),
  );
  const lines = (same: typeof each) => {
    const { check = '', test = '' } = same[0] ?? {};
    const when = listed([...new Set(same.map(({ taskId }) => taskId ?? 'the baseline'))]);
    const name = joined(' in ', [test && `**${md.text(test, 200)}**`, md.code(check, 80)]);
    return [`${name} failed, then passed on the same files, for ${when}`];
  };
  const groups = [...groupBy(each, ({ check, test }) => `${check}\n${test}`).values()];
  return section('Flaky tests', md.list(groups, lines, MOST_REMARKS));
}

function mergesSection({ tasks }: Report, md: MarkdownWriter): string {
  const each = tasks.flatMap(({ id, merged }) => merged.map((path) => ({ id, path })));
  const lines = ([path, same]: [string, typeof each]) => [
    `${md.code(path)}: ${isLockfile(path) ? 'made again' : 'both sides kept'} for ${listed(same.map(({ id }) => id))}`,
  ];
  return section('Merged without an agent', md.list([...groupBy(each, ({ path }) => path)], lines, MOST_REMARKS));
}

function changesSection({ changes: { plan, guide } }: Report, md: MarkdownWriter): string {
  const inPlan = plan.map((one) => {
    const when = one.during ? ` during ${one.during}` : '';
    return `Task ${one.change}${when}: ${named(one, md)}`;
  });
  const inGuide = guide.flatMap(({ taskId, added, removed }) =>
    Object.entries({ 'added to': added, 'took from': removed }).flatMap(([verb, lines]) =>
      lines.length > 0 ? `${taskId} ${verb} the guide: ${md.text(lines.join(' ').replace(/^- /, ''))}` : [],
    ),
  );
  const lists = [inPlan, inGuide].map((lines) => md.list(lines, (line) => [line], 2 * MOST_REMARKS));
  return section('Changes to the plan and the guide', lists.filter(Boolean).join('\n'));
}

function timeAndMoney(report: Report, md: MarkdownWriter): string {
  const table = md.table(sharesOf(report), {
    'Spent on': ({ name }) => name,
    Time: ({ ms }) => duration(ms),
    Cost: ({ spent }) => spending(spent),
  });
  return section('Time and money', table);
}
