import type { RunFolder } from '../../journal/runs.ts';
import { findProject, type Project } from '../project.ts';
import { placeOf } from '../report/report.ts';
import type { Whereabouts } from '../session.ts';

/** The project whose plan and specs go with a run: a loop has its own. */
export function projectOf({ cwd, env }: Whereabouts, run: RunFolder | null): Project {
  const here = findProject(cwd);
  return run && here.repository ? placeOf(run, here, env).project : here;
}
