import { EXIT } from '../../errors.ts';
import { FIX_PLAN_NAME } from '../../formats/layout.ts';
import { dotted, duration, moment, spending, tokens } from '../../formats/phrasing.ts';
import { clip } from '../../formats/text.ts';
import { counted, listed } from '../../formats/wording.ts';
import { acceptedText, mcpLines } from '../../journal/headlines.ts';
import { changedSpecsText, commandToReopen, commandToSettle, leadsToReport, runStatus } from '../../journal/status.ts';
import type { RunHeader } from '../../kernel/events.ts';
import type { RunState } from '../../kernel/state.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { percent } from '../../kernel/usage-cap.ts';
import { inert } from '../../system/inert.ts';
import type { Colours } from './say.ts';
import { wrapLine } from './width.ts';

const MOST_QUESTIONS = 5;

export interface TerminalStyle {
  colours: Colours;
  /** `Infinity` when piped. */
  columns: number;
}

export function headerLines(header: RunHeader, now: number, { colours, columns }: TerminalStyle): string[] {
  const { limits, sandbox, tasks, free } = header;
  const [agent, ...fallbacks] = header.agents;
  const isPlan = header.workflow === 'plan';
  const isVerify = header.workflow === 'verify';
  const isFix = FIX_PLAN_NAME.test(header.plan ?? '');
  const unit = isPlan ? 'pass' : free ? 'iteration' : 'attempt';
  const stops = [
    ...(free?.stops ?? []),
    limits.attempts !== null && counted(limits.attempts, unit, isPlan ? 'passes' : undefined),
    limits.until !== null && moment(limits.until, now),
    limits.usd !== null && `$${limits.usd}`,
    limits.tokens !== null && tokens(limits.tokens),
  ].filter(Boolean);
  const limit = (ms: number) => (ms > 0 ? duration(ms) : 'none');
  const unlimited = isVerify ? 'cost' : `${free ? 'iterations' : 'attempts'} or cost`;
  const specs = counted(header.specs, 'spec');
  const rest = [
    // A merge calls no engine, and nor does `verify --no-ai`.
    agent !== undefined &&
      dotted(
        stops.length > 0 ? `stops at ${stops.join(' or ')}` : `no limit on ${unlimited}`,
        limits.usage !== undefined && `waits at ${percent(limits.usage)} usage`,
        `timeout ${limit(header.timeoutMs)}, idle ${limit(header.idleTimeoutMs)}`,
        fallbacks.length > 0 && `falls back to ${fallbacks.join(', ')}`,
        header.firstTry && `first attempts on ${header.firstTry}`,
        header.push && 'pushes each commit',
      ),
    !isVerify && `checks: ${header.checks.join(', ') || noChecksText(header)}`,
    header.exam === false && 'the exam is off, so this run proves no criterion',
    header.acceptedFailures.length > 0 && `accepted: ${acceptedText(header.acceptedFailures)}`,
    header.unseen !== undefined &&
      `${isVerify ? 'the exams' : 'agents'} do not see your uncommitted files: ${unseenText(header.unseen)}`,
    ...(header.mcp ? mcpLines(header.mcp) : []),
    sandbox?.on === false && `unconfined: ${sandbox.why}. ${sandbox.fix ?? ''}`,
  ].filter((text) => text !== false);
  const title = dotted(
    `vralphy ${isFix ? 'fix' : header.workflow}`,
    !isFix && header.planFlag,
    !isFix && (free?.subject ?? (isVerify ? specs : `${counted(tasks.open, 'open task')}, ${specs}`)),
    agent ?? (isVerify && 'no engine'),
    header.workers !== undefined && counted(header.workers, 'worker'),
    header.branch ?? (!free && 'detached HEAD'),
    sandbox && `sandbox ${sandbox.on ? 'on' : 'off'}`,
  );
  return [
    ...wrapped(title, columns).map(colours.bold),
    ...rest.flatMap((text) => wrapped(text, columns)).map(colours.dim),
    '',
  ];
}

function noChecksText({ free, workflow, tasks, tasksWithoutCheck = tasks.open }: RunHeader): string {
  if (free) return 'none';
  if (workflow === 'plan') return 'none yet';
  if (tasksWithoutCheck === 0 && tasks.open > 0) return "none yet but each task's own";
  if (tasksWithoutCheck === tasks.open) return 'none yet, so tasks land unchecked';
  return `none yet, so the ${counted(tasksWithoutCheck, 'task')} with no check: line may land unchecked`;
}

function unseenText({ paths, count }: NonNullable<RunHeader['unseen']>): string {
  const shown = paths.slice(0, 5);
  return shown.join(', ') + (count > shown.length ? `, and ${count - shown.length} more` : '');
}

export function summaryLines(stop: Stop, state: RunState, { colours, columns }: TerminalStyle): string[] {
  const { message, advice, tally } = runStatus(state, { isLive: false });
  // The command prints a failure on stderr, with its fix. For a finished loop, it prints how to merge it.
  const isFailure = exitCodeOf(stop) === EXIT.failed;
  const isFinishedLoop = stop.reason === 'finished' && state.header?.loop !== undefined;
  const verdict = isFailure ? [] : wrapped(message, columns).map(colours.bold);
  const next = isFailure || isFinishedLoop ? [] : advice.flatMap((line) => wrapped(line, columns));
  const accepted =
    state.acceptedFailures.length > 0 ? wrapped(`accepted: ${acceptedText(state.acceptedFailures)}`, columns) : [];
  const agents = Object.entries(state.spentByAgent);
  const byAgent = agents.map(
    ([agent, spent]) => `  ${inert(agent)}: ${counted(spent.calls, 'call')}, ${spending(spent)}`,
  );
  const seeReport = !advice.some(leadsToReport) && reportHint(state);
  return [
    '',
    ...verdict,
    ...wrapped(tally, columns),
    ...(agents.some(([agent]) => agent !== state.header?.agents[0]) ? byAgent : []),
    ...accepted,
    ...state.estimate.flatMap((line) => wrapped(line, columns)),
    ...questionLines(state, columns),
    ...doubtLines(state, columns),
    ...(state.changedSpecs.length > 0 ? wrapped(changedSpecsText(state.changedSpecs), columns) : []),
    ...next,
    ...(seeReport ? wrapped(seeReport, columns).map(colours.dim) : []),
  ];
}

function reportHint({ header, spent, scenarios }: RunState): string | null {
  if (header?.workflow === 'build' && spent.calls > 0) return 'What is proven, and what to read first: vralphy report';
  return Object.keys(scenarios).length > 0 ? 'Each scenario, with its output and pictures: vralphy report' : null;
}

function questionLines({ questions, header }: RunState, columns: number): string[] {
  const shown = questions.slice(0, MOST_QUESTIONS);
  return [
    ...shown.flatMap(({ task, text }) => [
      ...wrapped(`${task.id} asks: ${clip(text, 400)}`, columns),
      `  ${commandToReopen(task.id, 'question', header?.planFlag)}`,
    ]),
    ...(questions.length > shown.length ? [`and ${counted(questions.length - shown.length, 'more question')}`] : []),
  ];
}

function doubtLines({ doubts, header }: RunState, columns: number): string[] {
  const [first] = doubts;
  if (!first) return [];
  const others = [...new Set(doubts.slice(MOST_QUESTIONS).map(({ id }) => id))];
  return [
    ...doubts.slice(0, MOST_QUESTIONS).map(({ id, text }) => `The builder of ${id} doubts: ${clip(text, 400)}`),
    ...(others.length > 0
      ? [`and ${counted(doubts.length - MOST_QUESTIONS, 'more doubt')}, on ${listed(others)}`]
      : []),
    `Once you have checked a doubt or added a task for it: ${commandToSettle(first.id, header?.planFlag)}`,
  ].flatMap((line) => wrapped(line, columns));
}

export function wrapped(text: string, columns: number): string[] {
  return wrapLine(
    inert(text)
      .replace(/[\n\t]+/g, ' ')
      .trim(),
    columns,
  );
}
