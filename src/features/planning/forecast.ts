import type { Setup } from '../../config/setup.ts';
import { allRuns, isBuild } from '../../journal/find-runs.ts';
import { historyOf } from '../../journal/history.ts';
import { readJournal } from '../../journal/reader.ts';
import type { Plan } from '../../plan/parse.ts';
import { dueExam } from '../exam/due.ts';
import type { CriterionTrace } from '../report/model.ts';
import { readSpecTraces } from '../report/trace.ts';
import { estimateLines, shapeOf, totalsOf } from './estimate.ts';

/** Older builds say less of today's project and models. */
const MOST_BUILDS_READ = 10;

/** What the user is about to pay for. Empty if a build would have no task. */
export async function forecastOf(setup: Setup, plan: Plan): Promise<string[]> {
  const shape = shapeOf(plan);
  if (shape.tasks === 0) return [];
  const { exam, review, parallel } = setup.settings;
  const builds = allRuns({ cwd: setup.root, env: setup.env }).filter(isBuild).slice(-MOST_BUILDS_READ);
  const traces = exam ? await readSpecTraces(setup, setup.env) : [];
  return estimateLines({
    shape,
    exams: traces.filter((trace) => dueExam(setup.root, trace, willBeBuilt)).length,
    reviews: { always: shape.tasks, final: 1, auto: 0, never: 0 }[review],
    workers: parallel,
    past: totalsOf(builds.map(({ journal }) => historyOf(readJournal(journal)))),
  });
}

function willBeBuilt({ evidence }: CriterionTrace): boolean {
  const states = evidence.map(({ state }) => state);
  return !states.includes('parked') && (states.includes('open') || states.includes('landed'));
}
