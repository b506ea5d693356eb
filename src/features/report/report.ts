import type { Whereabouts } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { timestamp } from '../../formats/phrasing.ts';
import {
  allRuns,
  findRun,
  isBuild,
  isLive,
  type KeptRun,
  liveOrNewest,
  phaseOf,
  projectForRun,
} from '../../journal/find-runs.ts';
import { type Story, storyOf } from '../../journal/history.ts';
import type { Loop } from '../../journal/loop-record.ts';
import { readHeader, readJournal } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { commandToReopen, verdictOf } from '../../journal/status.ts';
import { dependantsIn, heldUpBy, isNamed } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';
import { PARKS, TRAILERS } from '../../plan/trailers.ts';
import { readLandings } from './landed.ts';
import type { Need, Report } from './model.ts';
import { recurringIn } from './recurring.ts';
import { readSources, traceSpecs } from './trace.ts';

/** A run of a prompt or of hats, which has a report of its iterations. */
export function isIterationRun(run: RunFolder): boolean {
  return readHeader(run.journal)?.free !== undefined;
}

export function hasReport(run: RunFolder): boolean {
  return isBuild(run) || isIterationRun(run);
}

/** The named run or, with no name, the live or else the newest one that `fits`. */
export function runToReport(where: Whereabouts, name: string | undefined, fits = hasReport): KeptRun {
  const run = name === undefined ? liveOrNewest(allRuns(where).filter(fits)) : findRun(where, name);
  if (!run) throw new UserError('There has been no build here.', 'Start one with: vralphy build');
  return run;
}

export async function reportOn(run: KeptRun, where: Whereabouts): Promise<Report> {
  if (!isBuild(run))
    throw new UserError(`${run.id} is not a build, so it has no report.`, 'List the builds with: vralphy report --all');
  const project = projectForRun(where, run);
  const live = isLive(run);
  const story = storyOf(readJournal(run.journal));
  const sources = await readSources(project, where.env);
  const checkout = projectForRun(where, null);
  const here = checkout.root === project.root ? sources : await readSources(checkout, where.env);
  const isMerged = run.loop?.events.some(({ at }) => at > story.state.lastEventAt) && run.loop.held.length === 0;
  const [specs, { tasks, dropped, droppedUnchecked, guide }] = await Promise.all([
    traceSpecs(isMerged ? here : sources),
    readLandings(story.tasks, sources, { here: here.commits, merged: run.loop?.settled ?? [] }),
  ]);
  const { state } = story;
  const standing = { ...state, landed: tasks.length, unchecked: state.unchecked - droppedUnchecked };
  const report: Omit<Report, 'commands'> = {
    version: 1,
    run: {
      id: run.id,
      state: phaseOf(state, live),
      stop: state.stop,
      branch: state.header?.branch ?? null,
      loop: run.loop?.id ?? null,
      agents: Object.keys(state.spentByAgent),
      startedAt: timestamp(state.startedAt),
      lastEventAt: timestamp(state.lastEventAt),
      folder: run.path,
      root: project.root,
      acceptedFailures: state.acceptedFailures,
      warnings: story.warnings,
    },
    verdict: verdictOf(standing, live, dropped.length),
    needs: needsIn(sources.plan, story),
    specs,
    tasks,
    dropped,
    failures: story.tasks
      .filter(({ landed, rejections }) => !landed && rejections.length > 0)
      .map(({ id, title, rejections, parked }) => ({
        id,
        title,
        rejections,
        ref: parked?.ref ?? null,
        isParked: !!parked,
      })),
    changes: { plan: story.planChanges, guide },
    recurring: recurringIn(story.tasks),
    spent: story.spent,
  };
  return { ...report, commands: commandsFor(report, sources.plan, run.loop) };
}

/** Questions come first, since an answer is quickest. */
function needsIn(plan: Plan, { tasks }: Story): Need[] {
  const causes = new Map(tasks.map(({ id, parked }) => [id, parked?.cause]));
  const dependants = dependantsIn(plan);
  const needs = plan.tasks
    .filter(isNamed)
    .filter(({ state }) => state === 'blocked')
    .map(({ id, title, question, blocked }): Need => {
      const cause = question !== null ? 'question' : causes.get(id) === 'failed' ? 'failed' : 'blocked';
      const text = question ?? blocked ?? '';
      return { id, title, cause, text, holdsUp: heldUpBy(plan, id, dependants), command: commandToReopen(id, cause) };
    });
  const rank = ({ cause }: Need) => Number(cause !== 'question');
  return needs.sort((one, other) => rank(one) - rank(other) || other.holdsUp.length - one.holdsUp.length);
}

function commandsFor(report: Omit<Report, 'commands'>, plan: Plan, loop: Loop | undefined): Report['commands'] {
  const { run, tasks, specs } = report;
  if (run.state === 'running') return [{ to: 'follow the run', run: 'vralphy logs -f' }];
  if (run.state === 'paused') return [{ to: 'go on', run: 'vralphy resume' }];
  const openLoop = loop && !loop.removed ? loop.id : null;
  const hasWork = tasks.length > 0;
  const commits = tasks.filter(({ isOnBranch }) => isOnBranch).map(({ commit }) => commit.slice(0, 7));
  // The user may have committed between the tasks.
  const ours = `--grep='^${TRAILERS.task}:' --grep='^${PARKS}'`;
  const range = commits.length > 0 && `${ours} ${commits[0]}~..${commits.at(-1)}`;
  const hasGaps = specs.some(({ criteria }) => criteria.some(({ status }) => ['stale', 'unplanned'].includes(status)));
  const commands = {
    'accept, drop or redo each task': hasWork && `vralphy review ${run.id}`,
    'open a draft pull request': hasWork && `vralphy report ${run.id} --pr`,
    merge: hasWork && openLoop && `vralphy loops merge ${openLoop}`,
    'plan the stale and unplanned criteria': hasGaps && 'vralphy plan',
    'go on':
      plan.tasks.some(({ state }) => state !== 'done') &&
      (openLoop ? `vralphy loops resume ${openLoop}` : 'vralphy build'),
    'discard it all': openLoop ? `vralphy loops discard ${openLoop}` : range && `git revert --no-edit ${range}`,
  };
  return Object.entries(commands).flatMap(([to, command]) => (command ? { to, run: command } : []));
}
