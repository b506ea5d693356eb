import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Project, projectAt, projectOf, stateDirOf } from '../config/project.ts';
import type { CwdAndEnv } from '../config/session.ts';
import { UserError } from '../errors.ts';
import { FIX_PLAN_NAME, LAYOUT } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { isAlive } from '../system/identity.ts';
import { lastSignOfLife } from '../system/pulse.ts';
import { type Loop, LoopRecords } from './loop-record.ts';
import { readHeader } from './reader.ts';
import { listRuns, type RunFolder } from './runs.ts';
import type { CurrentFacts } from './status.ts';

/** A run whose folder has not been pruned, with its loop if it ran in a loop's worktree. */
export interface StoredRun extends RunFolder {
  loop?: Loop;
  /** A newer run is live in the same checkout. */
  isSuperseded?: boolean;
}

/** This checkout's runs and those of the project's loops, oldest first. */
export function allRuns(where: CwdAndEnv): StoredRun[] {
  const { env } = where;
  const project = projectOf(where);
  const loops = project.repository && new LoopRecords(project.repository);
  const ofLoops = loops?.all().flatMap((loop) => runsIn(loops.folderOf(loop)).map((run) => ({ ...run, loop })));
  const byId = new Map<string, StoredRun>(ofLoops?.map((run) => [run.id, run]));
  // In a loop's worktree, the checkout's own runs are the loop's.
  for (const run of runsIn(stateDirOf(project, env))) byId.set(run.id, { ...run, loop: byId.get(run.id)?.loop });
  return [...byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The runs that worked on the plan that a command is for. Another plan's tasks may have the same ids. */
export function runsOfPlan(where: CwdAndEnv, { planSource }: Project = projectOf(where)): StoredRun[] {
  return allRuns(where).filter((run) => planNameOf(run) === planSource.name);
}

/** The runs that a view chooses from. A user who has named a plan does not mean those of another. */
export function runsToShow(where: CwdAndEnv): StoredRun[] {
  const { name, needsFlag } = projectOf(where).planSource;
  if (needsFlag || where.flags?.plan !== undefined) return runsOfPlan(where);
  const fits = (planName: string) => planName === name || FIX_PLAN_NAME.test(planName);
  return allRuns(where).filter((run) => name === LAYOUT.plan || isLive(run) || fits(planNameOf(run)));
}

export function planNameOf({ journal }: RunFolder): string {
  return readHeader(journal)?.plan ?? LAYOUT.plan;
}

function runsIn(stateDir: string): StoredRun[] {
  const runs = listRuns(stateDir);
  const live = runs.slice(-1).find(isLive);
  return runs.map((run) => ({ ...run, isSuperseded: live !== undefined && run !== live }));
}

/** The loop whose worktree this project is in, if there is one. */
export function loopAt({ repository }: Project): Loop | undefined {
  return repository ? new LoopRecords(repository).all().findLast(({ top }) => top === repository.top) : undefined;
}

/** Where a run's plan and specs are: in its loop's worktree while that exists, and otherwise in this checkout. */
export function projectForRun(where: CwdAndEnv, run: StoredRun | null): Project {
  const here = projectOf(where);
  if (!run) return here;
  const root = run.loop && !run.loop.removed && resolve(run.loop.top, run.loop.prefix);
  const config = where.flags?.config && resolve(where.cwd, where.flags.config);
  return projectAt(root && existsSync(root) ? root : here.root, { plan: planNameOf(run), config });
}

/** Whether the run's process is alive. Only the journal's first line is read. */
export function isLive(run: RunFolder): boolean {
  const header = lastSignOfLife(run.pulse)?.isExact ? null : readHeader(run.journal);
  return header !== null && isAlive(header.process);
}

/** What `runStatus` needs besides the journal. Ask before reading that, or a run that ends in between looks cut off. */
export function currentFactsOf(run: StoredRun): CurrentFacts {
  const { loop, isSuperseded } = run;
  const facts = { isLive: isLive(run), isSuperseded };
  if (!loop) return facts;
  const lastMerge = loop.events.findLast(({ what }) => what === 'merge');
  const mergedAt = lastMerge && loop.held.length === 0 ? lastMerge.at : null;
  return { ...facts, loop: { id: loop.id, isRemoved: loop.removed !== null, mergedAt } };
}

export function isBuild(run: RunFolder): boolean {
  return readHeader(run.journal)?.workflow === 'build';
}

/** A build or a run of `verify`, whose report traces the specs. */
export function tracesSpecs(run: RunFolder): boolean {
  return ['build', 'verify'].includes(readHeader(run.journal)?.workflow ?? '');
}

export function liveOrNewest(runs: readonly StoredRun[]): StoredRun | null {
  return runs.findLast(isLive) ?? runs.at(-1) ?? null;
}

/** The run with this id, or with the start or end of it. With no name: the live run, or else the newest. */
export function findRun(where: CwdAndEnv, name?: string): StoredRun {
  const runs = allRuns(where);
  const named = runs.filter(({ id }) => name && (id.startsWith(name) || id.endsWith(name)));
  if (named.length > 1)
    throw new UserError(`"${name}" could be ${listed(named.map(({ id }) => id))}.`, 'Give more of the id.');
  const run = name === undefined ? liveOrNewest(runsToShow(where)) : named[0];
  if (run) return run;
  if (runs.length === 0 || name === undefined)
    throw new UserError('There has been no run here.', 'Start one with: vralphy build');
  throw new UserError(`There is no run "${name}".`, `The newest are: ${listed(runs.map(({ id }) => id).reverse(), 5)}`);
}

/** Like `findRun`, but gives `null` when no run is named and none exists. */
export function findRunOrNull(where: CwdAndEnv, name?: string): StoredRun | null {
  return name === undefined ? liveOrNewest(runsToShow(where)) : findRun(where, name);
}

export function projectForRunName(where: CwdAndEnv, runName?: string): Project {
  return projectForRun(where, findRunOrNull(where, runName));
}

/** The live run in this checkout, if there is one. */
export function liveRunHere(where: CwdAndEnv): RunFolder | undefined {
  return listRuns(stateDirOf(projectOf(where), where.env))
    .slice(-1)
    .find(isLive);
}

/** The run to control: the one named, else this checkout's, else the only live loop. */
export function runToControl(where: CwdAndEnv, name?: string): RunFolder | undefined {
  if (name !== undefined) return [findRun(where, name)].find(isLive);
  const here = liveRunHere(where);
  const live = here ? [here] : allRuns(where).filter(isLive);
  if (live.length > 1)
    throw new UserError(`Several runs are live: ${listed(live.map(({ id }) => id))}.`, 'Name one with --run.');
  return live[0];
}
