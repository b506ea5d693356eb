// What a spec's exam says of each criterion.

import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Exam } from '../../config/exams.ts';
import { codeDigest } from '../../git/code-digest.ts';
import type { Git } from '../../git/git.ts';
import { isAncestor } from '../../git/history.ts';
import { type CommandResult, type EvidenceStore, scenarioKey } from '../../journal/evidence.ts';
import { type Criterion, readCriteria } from '../../plan/criteria.ts';
import type { ExamItem } from '../../plan/exam.ts';
import { criterionKey } from '../../plan/spec.ts';
import type { CriterionStatus, CriterionTrace, ScenarioTrace } from './model.ts';

/** The last result of each scenario and check, on the code at HEAD or else on earlier code of its branch. */
export type LastResults = Map<string, CommandResult & { commit: string; isCurrent: boolean }>;

export async function lastResults(store: EvidenceStore, git: Git, prefix: string): Promise<LastResults> {
  const states = store.states();
  const last: LastResults = new Map();
  if (states.length === 0) return last;
  const current = await codeDigest(git, 'HEAD', prefix);
  for (const code of new Set([current, ...states])) {
    const { commit = '', byKey = {} } = store.read(code) ?? {};
    const isCurrent = code === current;
    const unknown = Object.entries(byKey).filter(([key]) => !last.has(key));
    if (unknown.length === 0 || !(isCurrent || (await isAncestor(git, commit, 'HEAD')))) continue;
    for (const [key, result] of unknown) last.set(key, { ...result, commit, isCurrent });
  }
  return last;
}

/** The exam's lines for each criterion that is still worded as its examiner saw it. */
export function itemsByCriterion(exam: Exam | null, criteria: readonly Criterion[]): Map<string | null, ExamItem[]> {
  const examined = exam?.record ? readCriteria(exam.record.specText) : criteria;
  const wording = new Map(examined.map(({ id, normalizedText }) => [id, normalizedText]));
  return new Map(
    criteria.map(({ id, normalizedText }) => {
      const items = wording.get(id) === normalizedText ? (exam?.items ?? []) : [];
      return [id, items.filter(({ criterion }) => id === null || criterion === id)];
    }),
  );
}

export function traceExam(
  exam: Exam,
  items: readonly ExamItem[],
  results: LastResults,
  examinersPictures: readonly string[],
): Pick<CriterionTrace, 'scenarios' | 'look'> {
  const scenarios = items.filter(({ kind }) => kind !== 'look').map((item) => traceScenario(exam, item, results));
  const notes = [
    ...items.filter(({ kind }) => kind === 'look').map(({ note }) => note),
    ...new Set(scenarios.filter(({ status }) => status === 'skipped').map(({ summary }) => summary)),
  ];
  const note = notes.join(' ');
  const id = items[0]?.criterion;
  const isFor = (name: string) => {
    const named = /^(?:[a-z]{2,3}-?)?\d+(?:\.\d+)*/i.exec(name)?.[0];
    return !id || !named || criterionKey(named) === criterionKey(id) || note.includes(name);
  };
  const pictures = examinersPictures.filter((path) => isFor(basename(path)) && existsSync(path));
  return { scenarios, look: notes.length > 0 ? { note, pictures } : null };
}

function traceScenario(exam: Exam, item: ExamItem, results: LastResults): ScenarioTrace {
  const result = item.kind === 'scenario' ? results.get(scenarioKey(exam, item)) : undefined;
  return {
    command: item.command,
    note: item.note,
    status: item.kind === 'withdrawn' ? 'withdrawn' : (result?.status ?? 'not-run'),
    failsWithoutWork: result?.withoutWork?.fails ?? null,
    commit: result?.commit ?? null,
    isCurrent: result?.isCurrent ?? false,
    summary: result?.summary ?? '',
    output: result?.output ?? '',
    log: result && existsSync(result.log) ? result.log : null,
    pictures: result?.pictures.filter((path) => existsSync(path)) ?? [],
  };
}

/** `null` where the exam says nothing, so that the criterion's tasks decide. */
export function examStatus({ scenarios, look }: Pick<CriterionTrace, 'scenarios' | 'look'>): CriterionStatus | null {
  const standing = scenarios.filter(({ status }) => status !== 'withdrawn');
  if (standing.some(({ status }) => status === 'failed')) return 'failing';
  if (look) return 'look';
  const allPass = standing.every(({ status, isCurrent }) => status === 'passed' && isCurrent);
  return allPass && standing.some(({ failsWithoutWork }) => failsWithoutWork) ? 'proven' : null;
}
