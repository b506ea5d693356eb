import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { listRuns, type RunFolder } from '../../journal/runs.ts';
import { type Loop, Loops } from '../loops/record.ts';
import { findProject, type Project, projectAt } from '../project.ts';
import { runInView } from '../runs.ts';
import type { Whereabouts } from '../session.ts';

/** Tells where each run belongs. A loop's run goes with the plan and specs of its worktree, for as long as it has one. */
export function placeFinder({ cwd, env }: Whereabouts): (run: RunFolder | null) => { project: Project; loop?: Loop } {
  const here = findProject(cwd);
  const loops = here.repository && new Loops(here.repository, env);
  const places = loops?.all().flatMap((loop) => {
    const root = resolve(loop.top, loop.prefix);
    const project = !loop.removed && existsSync(root) ? projectAt(root) : here;
    return listRuns(loops.folderOf(loop)).map(({ id }) => [id, { project, loop }] as const);
  });
  const byRun = new Map(places);
  return (run) => (run && byRun.get(run.id)) ?? { project: here };
}

export function projectForRun(where: Whereabouts, run: RunFolder | null): Project {
  return run ? placeFinder(where)(run).project : findProject(where.cwd);
}

/** That of the named run or, with no name, of the live or newest one. */
export function projectInView(where: Whereabouts, runName?: string): Project {
  return projectForRun(where, runInView(where, runName));
}
