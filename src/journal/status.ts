// The one status of a run. Every view takes its words, its counts and its next command from `runStatus`, so that no
// two can disagree. The dashboard runs this file in a browser, so it must import no Node module.

import { EXIT } from '../errors.ts';
import { FIX_PLAN_NAME } from '../formats/layout.ts';
import { dotted, duration, moment, spending } from '../formats/phrasing.ts';
import { forPlan } from '../formats/plan-flag.ts';
import { counted, gist, joined, listed } from '../formats/wording.ts';
import type { ChangedSpec, ParkCause, TaskCounts } from '../kernel/events.ts';
import { countOutcomes } from '../kernel/exams.ts';
import { type RunState, type Spending, spentSoFar, workInProgress } from '../kernel/state.ts';
import { exitCodeOf, RUN_AGAIN, type Stop, type StopReason } from '../kernel/stop.ts';

/** The advice of a build that ends because tasks are parked. Stored endings are recognised by this text. */
export const SEE_WHY = 'See why with vralphy tasks';
export const SEE_TASKS = `${SEE_WHY}, then use vralphy tasks retry, answer or drop.`;
export const HOW_TO_SETTLE =
  'Check each doubt yourself, or add a task for it with vralphy tasks add. Then settle it, which takes it out of the plan.';
export const RESUME = 'vralphy resume';
export const RUN_SCENARIOS = 'vralphy verify --no-ai';

export type Phase = StopReason | 'running' | 'paused' | 'crashed';
export type Tone = 'good' | 'bad' | 'warn' | 'quiet' | 'busy';

/** What has become of the loop that a run belongs to. */
interface LoopStatus {
  id: string;
  /** Its worktree is gone, so it cannot be resumed. */
  isRemoved: boolean;
  /** When all its work was last merged. */
  mergedAt: number | null;
}

/** What the journal cannot know. Whatever is left out is taken to be as it was at the run's last entry. */
export interface CurrentFacts {
  /** The run's process is alive. */
  isLive: boolean;
  /** A newer run is live in the same checkout. */
  isSuperseded?: boolean;
  loop?: LoopStatus | null;
  /** The tasks of the run's plan as it is now. */
  tasks?: TaskCounts;
  /** The run's landings that have been reverted since. */
  dropped?: readonly { checked: boolean }[];
}

export interface RunStatus {
  phase: Phase;
  /** The run's process is alive, and the run has not ended. */
  isLive: boolean;
  /** The phase in a word or two, for a badge or a title. */
  label: string;
  tone: Tone;
  /** The run's current state, in a sentence. */
  message: string;
  /** Nothing more will happen until a person acts. Parked tasks and open questions are not counted here. */
  needsPerson: boolean;
  /** What to do now, a sentence to a line. It includes the next command. */
  advice: string[];
  /** `null` where there is nothing to do, or where only the user knows the whole command, as for a prompt. */
  nextCommand: string | null;
  spent: Spending;
  /** The cost in words, or an empty text before the first engine call. */
  cost: string;
  /** What the run achieved, with its time, its cost and its checks. */
  tally: string;
  /** The tally, and how the run ended at the time. */
  verdict: string;
}

type Description = Pick<RunStatus, 'label' | 'tone' | 'message' | 'needsPerson'>;
type NextStep = { command: string | null; sentence: string };

const CUT_OFF = 'The run was cut off.';
const SUPERSEDED = 'A newer run is at work in this checkout. See: vralphy status';
const TO_MERGE = 'To take its work';

export function runStatus(state: RunState, current: CurrentFacts): RunStatus {
  const { stop, header } = state;
  const isLive = current.isLive && !stop;
  const phase = stop?.reason ?? (isLive ? (state.isPaused ? 'paused' : 'running') : 'crashed');
  const tasks = current.tasks ?? state.tasks;
  const loop = current.loop ?? (header?.loop ? { id: header.loop, isRemoved: false, mergedAt: null } : null);
  const next = isLive ? (state.isPaused ? goOnWith(RESUME) : null) : nextAfterEnd(state, tasks, loop);
  const advice = [...recordedAdvice(state, tasks), ...(next ? [next.sentence] : [])].map((line) =>
    forPlan(line, header?.planFlag),
  );
  const description = isLive ? describeLive(state) : describeEnded(state, tasks, next !== null);
  const spent = stop ? state.spent : spentSoFar(state);
  // An agent that was at work when the run died may have spent more than it had reported.
  const lostCalls = phase === 'crashed' ? workInProgress(state).length + state.exams.length : 0;
  const cost = spending({
    ...spent,
    calls: spent.calls + lostCalls,
    callsWithoutCost: spent.callsWithoutCost + lostCalls,
  });
  const tally = tallyOf(state, cost, current.dropped);
  const ending = stop?.message ?? (isLive ? `The run is ${state.isPaused ? 'paused' : 'going on'}.` : CUT_OFF);
  return {
    phase,
    isLive,
    ...description,
    advice,
    nextCommand: next?.command ? forPlan(next.command, header?.planFlag) : null,
    // The newer run holds the checkout, and may be doing this run's remaining work.
    ...(current.isSuperseded && next && { needsPerson: false, advice: [SUPERSEDED], nextCommand: null }),
    spent,
    cost,
    tally,
    verdict: dotted(tally, gist(ending, 200)),
  };
}

/** A run's ending with the status's advice as its `fix`, which is what the journal, stderr and the library give. */
export function withAdvice(stop: Stop, state: RunState): Stop {
  const { advice } = runStatus({ ...state, stop }, { isLive: false });
  return { ...stop, fix: advice.join('\n') || undefined };
}

function describeLive(state: RunState): Description {
  const { isStopping, isPaused, waiting } = state;
  const described = (label: string, tone: Tone, message: string) => ({ label, tone, message, needsPerson: false });
  if (isStopping) return described('Stopping', 'quiet', 'The run stops once the current work is over.');
  if (isPaused)
    return { label: 'Paused', tone: 'warn', message: 'The run is paused, and starts nothing new.', needsPerson: true };
  if (waiting) {
    const when = `${moment(waiting.until)}, in ${duration(waiting.until - Date.now())}`;
    return described('Waiting', 'quiet', `It goes on by itself at ${when}: ${waiting.why}`);
  }
  const busy = workInProgress(state).length;
  const doing = joined(' ', [
    busy > 0 && `${counted(busy, 'agent')} at work.`,
    state.exams.length > 0 && `Examining ${listed(state.exams.map(({ spec }) => spec))}.`,
  ]);
  return described('Running', 'busy', doing || 'The run is going on.');
}

function describeEnded(state: RunState, tasks: TaskCounts, canGoOn: boolean): Description {
  const { stop } = state;
  if (!stop) return { label: 'Cut off', tone: 'bad', message: CUT_OFF, needsPerson: true };
  if (isOutdated(state, tasks)) {
    const message = `The run has ended, and the plan has changed since: ${countsText(tasks)}.`;
    const needsPerson = canGoOn && tasks.open > 0;
    return { label: 'Ended', tone: needsPerson ? 'warn' : 'quiet', message, needsPerson };
  }
  const { message } = stop;
  if (stop.reason === 'finished') return { label: 'Finished', tone: 'good', message, needsPerson: false };
  const exitCode = exitCodeOf(stop);
  const needsPerson = exitCode !== EXIT.ok && !endedOnParkedTasks(stop);
  const tone = exitCode === EXIT.failed ? 'bad' : needsPerson ? 'warn' : 'quiet';
  return { label: 'Ended', tone, message, needsPerson };
}

function endedOnParkedTasks(stop: Stop): boolean {
  return stop.reason === 'needs-person' && stop.fix?.includes(SEE_WHY) === true;
}

/** The build's ending is no longer true: its plan has new work, or what it left has been reopened or built since. */
function isOutdated({ header, stop, tasks: then }: RunState, now: TaskCounts): boolean {
  if (header?.workflow !== 'build' || !stop) return false;
  if (stop.reason === 'finished') return now.open > then.open;
  return now.done > then.done || (endedOnParkedTasks(stop) && now.blocked < then.blocked);
}

/** The advice that the run ended with, except on how to go on, which is worked out afresh. */
function recordedAdvice(state: RunState, tasks: TaskCounts): string[] {
  const fix = isOutdated(state, tasks) ? undefined : state.stop?.fix;
  return fix ? fix.split('\n').filter((line) => !isAboutGoingOn(line)) : [];
}

/** A view that shows the report, or leads to it in another way, leaves out such a line of advice. */
export function leadsToReport(line: string): boolean {
  return line.endsWith('vralphy report');
}

function isAboutGoingOn(line: string): boolean {
  return line === RUN_AGAIN || line.startsWith('To go on') || line.startsWith(TO_MERGE);
}

function nextAfterEnd(state: RunState, tasks: TaskCounts, loop: LoopStatus | null): NextStep | null {
  const { header, stop } = state;
  if (header?.workflow === 'verify' && stop?.reason === 'needs-person' && countOutcomes(state.scenarios).failing > 0)
    return { command: RUN_SCENARIOS, sentence: `To go on, commit a fix and run: ${RUN_SCENARIOS}` };
  if (header?.workflow !== 'build') {
    // Hats start afresh without --continue, so any advice to them has to mention it.
    const wasCutShort =
      !stop || stop.fix?.split('\n').some((line) => header?.workflow === 'hats' || isAboutGoingOn(line));
    return wasCutShort ? repeat(header?.workflow) : null;
  }
  // Even with no task left, a build that died has its checkout to tidy up.
  const hasWork = !stop || tasks.open + tasks.blocked > 0;
  if (loop && !loop.isRemoved) {
    if (hasWork) return toResume(loop.id);
    if (state.landed === 0 || isMerged(state, loop)) return null;
    const command = commandToMerge(loop.id);
    return { command, sentence: `${TO_MERGE}: ${command}` };
  }
  if (FIX_PLAN_NAME.test(header.plan ?? '')) return stop?.reason === 'finished' ? null : repeat('fix');
  if (!hasWork) return null;
  // A plain `vralphy build` would lose the budget and the choice of tasks of a build that did not finish.
  return stop?.reason === 'finished' || loop ? goOnWith('vralphy build') : repeat('build');
}

function goOnWith(command: string): NextStep {
  return { command, sentence: `To go on: ${command}` };
}

export function toResume(loopId: string): NextStep {
  return goOnWith(`vralphy loops resume ${loopId}`);
}

function repeat(workflow: string | undefined): NextStep {
  switch (workflow) {
    case 'build':
    case 'plan':
    case 'verify':
      return { command: `vralphy ${workflow}`, sentence: `To go on, run the same vralphy ${workflow} command again.` };
    case 'run':
    case 'fix':
      return { command: null, sentence: `To go on, run the same vralphy ${workflow} command again.` };
    case 'hats':
      return { command: null, sentence: 'To go on, run the same vralphy run command with --continue.' };
    default:
      return { command: null, sentence: RUN_AGAIN };
  }
}

/** Whether the work of this run has been merged from its loop. */
export function isMerged({ lastEventAt }: RunState, loop: LoopStatus | null): boolean {
  return (loop?.mergedAt ?? 0) > lastEventAt;
}

export function commandToMerge(loopId: string): string {
  return `vralphy loops merge ${loopId}`;
}

/** The command that builds the open tasks of a run's plan, or `null` while a run is at work on them. */
export function commandToBuild({ header }: RunState, { isLive }: RunStatus, current: CurrentFacts): string | null {
  if (current.isSuperseded || (isLive && header?.workflow === 'build')) return null;
  return current.loop && !current.loop.isRemoved
    ? toResume(current.loop.id).command
    : forPlan('vralphy build', header?.planFlag);
}

/** The command that reopens a parked task. */
export function commandToReopen(taskId: string, cause: ParkCause, planFlag?: string): string {
  return forPlan(
    cause === 'question' ? `vralphy tasks answer ${taskId} "..."` : `vralphy tasks retry ${taskId}`,
    planFlag,
  );
}

/** The command that takes a task's doubts out of the plan. */
export function commandToSettle(taskId: string, planFlag?: string): string {
  return forPlan(`vralphy tasks settle ${taskId}`, planFlag);
}

export function changedSpecsText(specs: readonly ChangedSpec[]): string {
  const names = specs.map(({ path, change }) => (change === 'deleted' ? `${path} (deleted)` : path));
  return `Changed since the plan was made: ${listed(names)}. To plan for that: vralphy plan`;
}

/** How far a run is. */
export function progressText(state: RunState): string {
  const { header, tasks, iterations } = state;
  if (header?.workflow === 'verify') return criteriaText(state) || 'no scenario has run';
  if (!header?.free) return header?.workflow === 'plan' ? counted(tasks.open, 'open task') : countsText(tasks);
  const { ended, failed, commits } = iterations;
  return joined(', ', [
    counted(ended, 'iteration'),
    failed > 0 && `${failed} failed`,
    commits > 0 && counted(commits, 'commit'),
  ]);
}

/** A task that is being built counts as left. */
export function countsText({ done, blocked, open }: TaskCounts): string {
  return joined(', ', [`${done} done`, blocked > 0 && `${blocked} parked`, `${open} left`]);
}

/** What the run's scenarios showed, or an empty text if it ran none. */
export function criteriaText({ scenarios }: RunState): string {
  const { failing, proven, unproven, look } = countOutcomes(scenarios);
  const counts = Object.entries({ failing, proven, 'not proven': unproven, 'to look at': look });
  return counts
    .filter(([, count]) => count > 0)
    .map(([words, count], at) => `${at === 0 ? counted(count, 'criterion', 'criteria') : count} ${words}`)
    .join(', ');
}

export function checksText({ failing, acceptedFailures }: RunState): string {
  if (failing === null) return 'no checks ran';
  if (failing.length > 0) return `checks red (${listed(failing, 3)})`;
  const accepted = acceptedFailures.length;
  return accepted > 0 ? `checks green but for ${counted(accepted, 'accepted failure')}` : 'checks green';
}

function tallyOf(state: RunState, cost: string, dropped: CurrentFacts['dropped'] = []): string {
  const { header, landed, tasks, parked } = state;
  const calls = counted(state.spent.calls, 'engine call');
  const timeAndCost = dotted(duration(state.lastEventAt - state.startedAt), cost);
  if (header?.free)
    return dotted(progressText(state), timeAndCost, header.checks.length > 0 ? checksText(state) : 'unchecked');
  if (header?.workflow === 'merge') return dotted(`${counted(landed, 'task')} landed`, timeAndCost);
  if (header?.workflow === 'verify') return dotted(progressText(state), calls, timeAndCost);
  if (header?.workflow !== 'build') return dotted(calls, timeAndCost);
  const unchecked = state.unchecked - dropped.filter(({ checked }) => !checked).length;
  const failed = Math.min(parked.filter(({ cause }) => cause === 'failed').length, tasks.blocked);
  const counts = joined(', ', [
    `${landed - dropped.length - unchecked} verified`,
    unchecked > 0 && `${unchecked} unchecked`,
    dropped.length > 0 && `${dropped.length} dropped since`,
    tasks.blocked > 0 && `${tasks.blocked} parked${failed > 0 ? ` (${failed} failed)` : ''}`,
    `${tasks.open} left`,
  ]);
  return dotted(counts, calls, timeAndCost, checksText(state), criteriaText(state));
}
