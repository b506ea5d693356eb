import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { timestamp } from '../../formats/phrasing.ts';
import {
  currentFactsOf,
  findRun,
  liveOrNewest,
  projectForRun,
  runsToShow,
  type StoredRun,
  tracesSpecs,
} from '../../journal/find-runs.ts';
import { historyOf } from '../../journal/history.ts';
import { readHeader, readJournal } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import {
  commandToBuild,
  commandToMerge,
  commandToReopen,
  commandToSettle,
  isMerged,
  RUN_SCENARIOS,
  type RunStatus,
  runStatus,
} from '../../journal/status.ts';
import type { RunState } from '../../kernel/state.ts';
import { taskHandle } from '../../plan/find-task.ts';
import { dependantsIn, heldUpBy, isNamed } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';
import { doubtsIn } from '../../plan/remarks.ts';
import { countTasks, passedOverLines } from '../../plan/task-counts.ts';
import { PARK_SUBJECT, TRAILERS } from '../../plan/trailers.ts';
import { brokenChecksIn } from './broken-checks.ts';
import { awaitsRun } from './criteria-needs.ts';
import { criteriaIn, isGap } from './labels.ts';
import { readLandings } from './landed.ts';
import type { FailedTask, LandedTask, Need, Report, Unfinished } from './model.ts';
import { recurringIn } from './recurring.ts';
import { changedSpecs } from './spec-changes.ts';
import { spendingByPurpose, type TaskHistory, taskHistories } from './task-history.ts';
import { readSources, traceSpecs } from './trace.ts';

/** A run of a prompt or of hats, which has a report of its iterations. */
export function isIterationRun(run: RunFolder): boolean {
  return readHeader(run.journal)?.free !== undefined;
}

export function hasReport(run: RunFolder): boolean {
  return tracesSpecs(run) || isIterationRun(run);
}

/** The named run. With no name, it is the live run that `fits`, or else the newest. */
export function runToReport(where: CwdAndEnv, name: string | undefined, fits = hasReport): StoredRun {
  const run = name === undefined ? liveOrNewest(runsToShow(where).filter(fits)) : findRun(where, name);
  if (!run) throw new UserError('There has been no build here.', 'Start one with: vralphy build');
  return run;
}

export async function reportOn(run: StoredRun, where: CwdAndEnv): Promise<Report> {
  if (!tracesSpecs(run))
    throw new UserError(
      `${run.id} is not a build or a run of verify, so it has no report.`,
      'List the builds with: vralphy report --all',
    );
  const current = currentFactsOf(run);
  const history = historyOf(readJournal(run.journal));
  const { state } = history;
  const tried = taskHistories(history);

  // A loop's run was built in its worktree, and its commits may since have been merged into this checkout.
  const [project, checkout] = [projectForRun(where, run), projectForRun(where, { ...run, loop: undefined })];
  const built = await readSources(project, where.env);
  const here = checkout.root === project.root ? built : await readSources(checkout, where.env);
  const wasMerged = isMerged(state, current.loop ?? null);
  const { git, plan } = wasMerged ? here : built;
  const [changed, specs, { tasks, dropped, guide }] = await Promise.all([
    changedSpecs(wasMerged ? checkout : project, git, plan),
    traceSpecs(wasMerged ? here : built),
    readLandings(tried, built, { here: here.commits, merged: run.loop?.settled ?? [] }),
  ]);

  const status = runStatus(state, { ...current, tasks: countTasks(built.plan), dropped });
  const needs = needsIn(built.plan, state);
  const report: Omit<Report, 'commands'> = {
    version: 1,
    run: {
      id: run.id,
      workflow: state.header?.workflow ?? 'build',
      state: status.phase,
      stop: state.stop,
      message: status.message,
      advice: status.advice,
      needsPerson: status.needsPerson,
      branch: state.header?.branch ?? null,
      loop: run.loop?.id ?? null,
      agents: Object.keys(state.spentByAgent),
      startedAt: timestamp(state.startedAt),
      lastEventAt: timestamp(state.lastEventAt),
      folder: run.path,
      root: project.root,
      plan: project.planSource.name,
      acceptedFailures: state.acceptedFailures,
      warnings: [...history.warnings],
    },
    verdict: status.verdict,
    needs,
    brokenChecks: await brokenChecksIn(wasMerged ? here : built, specs),
    unfinished: unfinishedIn(built.plan, needs, commandToBuild(state, status, current)),
    doubts: doubtsIn(plan).map((doubt) => ({ ...doubt, command: commandToSettle(doubt.id, state.header?.planFlag) })),
    changedSpecs: changed,
    specs,
    tasks,
    dropped: dropped.map(({ task }) => task),
    failures: tried.filter(({ landed, rejections }) => !landed && rejections.length > 0).map(asFailure),
    changes: { plan: history.planChanges, guide },
    recurring: recurringIn(tried),
    flaky: history.flaky,
    spent: spendingByPurpose(history),
  };
  const openLoop = run.loop && !run.loop.removed ? run.loop.id : null;
  return { ...report, commands: commandsFor(report, status, wasMerged ? null : openLoop) };
}

function asFailure({ id, title, rejections, last: { parked } }: TaskHistory): FailedTask {
  return { id, title, rejections, ref: parked?.ref ?? null, isParked: parked !== null };
}

/** Questions come first, since an answer is quickest. */
function needsIn(plan: Plan, { parked, header }: RunState): Need[] {
  const causes = new Map(parked.map(({ task, cause }) => [task.id, cause]));
  const dependants = dependantsIn(plan);
  const needs = plan.tasks
    .filter(isNamed)
    .filter(({ state }) => state === 'blocked')
    .map(({ id, title, question, blocked }): Need => {
      const cause = question !== null ? 'question' : causes.get(id) === 'failed' ? 'failed' : 'blocked';
      const text = question ?? blocked ?? '';
      return {
        id,
        title,
        cause,
        text,
        holdsUp: heldUpBy(plan, id, dependants),
        command: commandToReopen(id, cause, header?.planFlag),
      };
    });
  const rank = ({ cause }: Need) => Number(cause !== 'question');
  return needs.sort((one, other) => rank(one) - rank(other) || other.holdsUp.length - one.holdsUp.length);
}

function unfinishedIn(plan: Plan, needs: readonly Need[], command: string | null): Unfinished {
  const heldUp = new Set<string | null>(needs.flatMap(({ holdsUp }) => holdsUp));
  const open = plan.tasks.filter(({ id, state }) => state === 'open' && !heldUp.has(id));
  const tasks = open.map((task) => ({ id: taskHandle(task), title: task.title }));
  return { tasks, command, passedOver: passedOverLines(plan) };
}

function commandsFor(
  { run, tasks, specs, changedSpecs: changed }: Omit<Report, 'commands'>,
  { isLive, nextCommand }: RunStatus,
  unmergedLoop: string | null,
): Report['commands'] {
  if (isLive)
    return [nextCommand ? { to: 'go on', run: nextCommand } : { to: 'follow the run', run: 'vralphy logs -f' }];
  const hasWork = tasks.length > 0;
  const merge = unmergedLoop && commandToMerge(unmergedLoop);
  const criteria = criteriaIn(specs);
  const hasGaps = criteria.some(({ status }) => isGap(status));
  const commands = {
    'accept, drop or redo each task': hasWork && `vralphy review ${run.id}`,
    'open a draft pull request': hasWork && `vralphy report ${run.id} --pr`,
    merge: hasWork && merge,
    'plan the stale and unplanned criteria': hasGaps && 'vralphy plan',
    'plan for the changed specs': !hasGaps && changed.length > 0 && 'vralphy plan',
    'run the scenarios on the present code': criteria.some(awaitsRun) && nextCommand !== RUN_SCENARIOS && RUN_SCENARIOS,
    'go on': nextCommand !== merge && nextCommand,
    'discard it all': unmergedLoop ? `vralphy loops discard ${unmergedLoop}` : commandToRevert(tasks),
  };
  return Object.entries(commands).flatMap(([to, command]) => (command ? { to, run: command } : []));
}

function commandToRevert(tasks: readonly LandedTask[]): string | null {
  const commits = tasks.filter(({ isOnBranch }) => isOnBranch).map(({ commit }) => commit.slice(0, 7));
  if (commits.length === 0) return null;
  // The user may have committed between the tasks, so only vralphy's own commits are chosen.
  const ours = `--grep='^${TRAILERS.task}:' --grep='^${PARK_SUBJECT}'`;
  return `git revert --no-edit ${ours} ${commits[0]}~..${commits.at(-1)}`;
}
