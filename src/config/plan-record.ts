// What vralphy keeps, in git's folder, of a plan that is not its own. See plan/annotations.ts.

import { join } from 'node:path';
import { UserError } from '../errors.ts';
import { carryAnnotations } from '../plan/annotations.ts';
import { parsePlan } from '../plan/parse.ts';
import { readStored } from '../system/files.ts';
import { nameFor, type Project } from './project.ts';

export const PLAN_RECORD_VERSION = 1;

/** These keys are stored, so they keep their names. */
export interface PlanRecord {
  /** The file's text when it was last written. A fix has no file. */
  author: string | null;
  annotated: string;
  /** An agent is at work here, so the file holds the annotated text for now. */
  isShown: boolean;
}

export function planRecordFile({ repository, planSource }: Project): string | null {
  return repository && join(repository.stateDir, 'plans', `${nameFor(planSource.name).replace(':', '-')}.json`);
}

export function readPlanRecord(project: Project): PlanRecord | null {
  const file = project.planSource.kind === 'own' ? null : planRecordFile(project);
  const stored = file && readStored<PlanRecord & { v: number }>(file, 'Delete it. It has only notes on the plan.');
  if (stored && stored.v > PLAN_RECORD_VERSION)
    throw new UserError(`${file} is from a newer vralphy.`, 'Update vralphy.');
  return stored || null;
}

/** The plan as commands read it, given what its file holds. */
export function annotatedText(project: Project, inFile: string | null): string | null {
  const { kind, path, firstText = null } = project.planSource;
  const record = readPlanRecord(project);
  if (kind === 'fix' && !record?.isShown) return record?.annotated ?? firstText;
  if (!record || record.isShown || inFile === null) return inFile;
  if (inFile === record.author) return record.annotated;
  if (record.author === record.annotated) return inFile;
  const parsed = (text: string | null) => parsePlan(text ?? '', path);
  return carryAnnotations(parsed(record.author), parsed(record.annotated), parsed(inFile)).text;
}
