// Which criteria of a spec need an examiner. An unchanged spec is never examined twice for the same criteria.

import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Exam, readExam } from '../../config/exams.ts';
import { UserError } from '../../errors.ts';
import { normalizedSpec } from '../../plan/criteria.ts';
import type { CriterionTrace, SpecTrace } from '../report/model.ts';

export interface DueExam {
  spec: string;
  specText: string;
  /** All that the exam is to cover afterwards. `null` stands for a spec that numbers no criteria. */
  criteria: (string | null)[];
  /** Those that no examiner has been given yet. */
  added: (string | null)[];
  earlier: Exam | null;
  /** The spec as the earlier exam saw it, if it has been edited since. */
  earlierText: string | null;
  /** The same for two requests that ask the same. */
  key: string;
}

/** With `isBuilt`, only the criteria that pass it are added to the exam. */
export function dueExam(
  root: string,
  { path: spec, criteria: all }: SpecTrace,
  isBuilt: (criterion: CriterionTrace) => boolean = () => true,
): DueExam | null {
  const earlier = readExam(root, spec);
  const specText = readFileSync(join(root, spec), 'utf8');
  const asked = earlier?.record?.criteria ?? earlier?.items.map(({ criterion }) => criterion) ?? [];
  const wasAsked = (id: string | null) => asked.includes(id) || (id === null && asked.length > 0);
  const criteria = all.filter((one) => wasAsked(one.id) || isBuilt(one)).map(({ id }) => id);
  const added = criteria.filter((id) => !wasAsked(id));
  const wording = normalizedSpec(specText);
  const earlierText =
    earlier?.record && normalizedSpec(earlier.record.specText) !== wording ? earlier.record.specText : null;
  if (added.length === 0 && (earlierText === null || criteria.length === 0)) return null;
  const key = hash('sha1', JSON.stringify([spec, wording, criteria, earlier?.digest, earlier?.items]));
  return { spec, specText, criteria, added, earlier, earlierText, key };
}

/** A line that was meant as a scenario and is not run would let a fault through unseen. */
export function refuseUnreadableExams(root: string, specs: readonly string[]): void {
  for (const exam of specs.flatMap((spec) => readExam(root, spec) ?? [])) {
    if (exam.unreadable.length === 0) continue;
    throw new UserError(
      `${exam.file}:${exam.unreadable[0]}: this line names a criterion, but no command.`,
      'Write it as - AC1: `command`, or as - AC1: look: what a person must judge.',
    );
  }
}
