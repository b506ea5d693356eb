import type { RunFolder } from '../../journal/runs.ts';
import { findProject, type Project } from '../project.ts';
import { placeOf } from '../report/report.ts';
import { runInView } from '../runs.ts';
import type { Whereabouts } from '../session.ts';

/** The project whose plan and specs go with a run: a loop has its own. */
export function projectOf({ cwd, env }: Whereabouts, run: RunFolder | null): Project {
  const here = findProject(cwd);
  return run && here.repository ? placeOf(run, here, env).project : here;
}

/** That of the named run or, with no name, of the live or newest one. */
export function projectInView(where: Whereabouts, runName?: string): Project {
  return projectOf(where, runInView(where, runName));
}
