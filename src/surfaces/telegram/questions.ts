import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findProject, type Project, projectOf, stateDirOf } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { answerAsk, findAsk } from '../../features/ask/answer.ts';
import { editPlan } from '../../features/tasks/edit.ts';
import { distinctParkedAt, parkedReason } from '../../features/tasks/parked.ts';
import { oneLine } from '../../formats/text.ts';
import { gist } from '../../formats/wording.ts';
import { allRuns, projectForRun } from '../../journal/find-runs.ts';
import { readJournal } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import { spelledOut } from '../../plan/find-task.ts';
import type { OpenQuestion } from '../../run/bot/state.ts';
import { noLongerWaiting } from '../../run/questions.ts';
import type { Environment } from '../../system/command.ts';

/** The open questions with this task id or question id, in these projects and their loops. */
export function openQuestions(roots: string[], id: string, env: Environment): OpenQuestion[] {
  const found = [...new Set(roots)].filter(existsSync).flatMap((cwd): OpenQuestion[] => {
    const where = { cwd, env };
    const runs = allRuns(where);
    const waiting = findAsk(runs, id);
    if (!waiting)
      return distinctParkedAt(where, runs, id).map(({ project, text }) => ({
        ...placeOf(project),
        text,
        taskId: spelledOut(id),
        askId: null,
      }));
    const { taskId, askId, text } = waiting.ask;
    return [{ ...placeOf(projectForRun(where, waiting.run)), taskId, askId, text }];
  });
  return [...new Map(found.map((question) => [`${question.plan} ${question.root}`, question])).values()];
}

function placeOf({ root, planSource }: Project): Pick<OpenQuestion, 'root' | 'plan'> {
  return planSource.needsFlag ? { root, plan: planSource.name } : { root };
}

/** When the question was asked. If no run recorded that, it is when the plan last changed. */
export function askedAt({ root, plan, taskId, askId, text }: OpenQuestion, env: Environment): number {
  const matches = (id: string, words: string) => id === taskId && oneLine(words) === oneLine(text);
  const project = findProject(root, { plan });
  let listedAt: number | undefined;
  for (const run of listRuns(stateDirOf(project, env)).reverse()) {
    for (const entry of readJournal(run.journal).toReversed()) {
      if (entry.type === 'asked' && entry.askId === askId) return entry.at;
      if (entry.type === 'parked' && !askId && matches(entry.task.id, entry.reason)) return entry.at;
      if (entry.type === 'questions' && entry.open.some((open) => matches(open.task.id, open.text)))
        listedAt = entry.at;
    }
  }
  return Math.min(
    listedAt ?? Infinity,
    statSync(join(root, project.planSource.path), { throwIfNoEntry: false })?.mtimeMs ?? Infinity,
  );
}

/** Gives the answer to the agent that waits for it. If none does, writes it under the task and reopens the task. */
export async function answerQuestion(
  given: Session,
  { root, plan, taskId, askId, text: question }: OpenQuestion,
  answer: string,
  { isNewest = true } = {},
): Promise<string> {
  const session = { ...given, cwd: root, flags: { ...given.flags, plan } };
  if (!existsSync(root))
    throw new UserError('The folder in which that was asked is gone.', '/status lists the open questions.');
  const runs = allRuns(session);
  const waiting = askId && findAsk(runs, askId);
  if (waiting) return answerAsk(session, waiting, answer, 'telegram');
  if (!taskId) throw noLongerWaiting();
  if (!isNewest) throw new UserError(`${taskId} has asked again since.`, 'Reply to its newest question.');
  const current = findAsk(runs, taskId)?.ask.text ?? parkedReason(projectOf(session), taskId);
  if (current === null ? !askId : oneLine(current) !== oneLine(question))
    throw new UserError(
      `${taskId} no longer has that question, so your answer was not taken.`,
      '/status lists the open questions.',
    );
  // The agent gave up waiting and the plan never had its question, so the answer has to quote it.
  const text = askId ? `${answer} (in reply to: ${gist(question, 300)})` : answer;
  return editPlan(loadSetup(session), { verb: 'answer', task: taskId, text }, 'telegram');
}
