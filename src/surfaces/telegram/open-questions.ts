import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findProject, stateDirOf } from '../../config/project.ts';
import { whereParked } from '../../features/tasks/parked.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { oneLine } from '../../formats/text.ts';
import { allRuns, projectForRun } from '../../journal/find-runs.ts';
import { readJournal } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import { spelledOut } from '../../plan/find-task.ts';
import { findAsk } from '../../run/ask/answer.ts';
import type { OpenQuestion } from '../../run/bot/state.ts';
import type { Environment } from '../../system/command.ts';

/** What waits for an answer under this id, a task's or a question's, in these projects and their loops. */
export function openQuestions(roots: string[], id: string, env: Environment): OpenQuestion[] {
  const found = [...new Set(roots)].filter(existsSync).flatMap((cwd): OpenQuestion[] => {
    const where = { cwd, env };
    const runs = allRuns(where);
    const waiting = findAsk(runs, id);
    if (!waiting)
      return whereParked(where, runs, id).map((parked) => ({ ...parked, taskId: spelledOut(id), askId: null }));
    const { taskId, askId, text } = waiting.ask;
    return [{ root: projectForRun(where, waiting.run).root, taskId, askId, text }];
  });
  return [...new Map(found.map((question) => [question.root, question])).values()];
}

/** For a question that no run has recorded, the last change to the plan stands in. */
export function askedAt({ root, taskId, askId, text }: OpenQuestion, env: Environment): number {
  const isIt = (id: string, words: string) => id === taskId && oneLine(words) === oneLine(text);
  let listedAt: number | undefined;
  for (const run of listRuns(stateDirOf(findProject(root), env)).reverse()) {
    for (const entry of readJournal(run.journal).toReversed()) {
      if (entry.type === 'asked' && entry.askId === askId) return entry.at;
      if (entry.type === 'parked' && !askId && isIt(entry.task.id, entry.reason)) return entry.at;
      if (entry.type === 'questions' && entry.open.some((open) => isIt(open.task.id, open.text))) listedAt = entry.at;
    }
  }
  return Math.min(listedAt ?? Infinity, statSync(join(root, LAYOUT.plan)).mtimeMs);
}
