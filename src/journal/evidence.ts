// What the scenarios and the finished tasks' checks did when they were last run, for each state of the code.
//
// The results describe code and not a run, so all the worktrees of a repository share them. They are a cache: without
// them nothing is `proven`, and `vralphy verify --no-ai` makes them again.

import { hash } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Exam } from '../config/exams.ts';
import { type Project, repositoryOf } from '../config/project.ts';
import { bestEffort } from '../errors.ts';
import type { ScenarioStatus } from '../kernel/events.ts';
import type { ExamItem } from '../plan/exam.ts';
import { namesInFolder, readStored, writeWhole } from '../system/files.ts';
import { commonDirOf } from '../system/repository.ts';

const MOST_STATES_KEPT = 20;

/** One run of a scenario or of a task's check. */
export interface CommandResult {
  status: ScenarioStatus;
  /** One line on why it did not pass. */
  summary: string;
  /** The useful part of its output. */
  output: string;
  /** These are absolute paths in the folder of the run that ran it. */
  log: string;
  pictures: string[];
  /** For a scenario that passed: whether it fails once `work` is taken away. `work` names the commits of its tasks. */
  withoutWork?: { work: string; fails: boolean };
}

export interface Results {
  v: 1;
  /** A commit that has this code. */
  commit: string;
  /** By `scenarioKey` or `checkKey`. */
  byKey: Record<string, CommandResult>;
}

/** What the last examiner of a spec left besides its exam. */
export interface ExaminerNotes {
  pictures: string[];
  /** Names what it was asked, if it wrote nothing usable. */
  unanswered?: string;
}

export function scenarioKey(exam: Exam, { criterion, command }: ExamItem): string {
  return hash('sha1', JSON.stringify([exam.spec, exam.digest, criterion, command]));
}

export function checkKey(command: string): string {
  return hash('sha1', JSON.stringify([command]));
}

export class EvidenceStore {
  readonly #folder: string;

  constructor(project: Project) {
    const repository = repositoryOf(project);
    this.#folder = join(commonDirOf(repository), 'vralphy', 'evidence', encodeURIComponent(`/${repository.prefix}`));
  }

  /** The digests of the code that there are results for, newest first. */
  states(): string[] {
    const timeOf = (name: string) => bestEffort(() => statSync(join(this.#folder, 'results', name)).mtimeMs) ?? 0;
    return namesInFolder(join(this.#folder, 'results'))
      .filter((name) => name.endsWith('.json'))
      .sort((one, other) => timeOf(other) - timeOf(one))
      .map((name) => name.slice(0, -'.json'.length));
  }

  /** A file is renamed into one of these whenever something is stored. */
  get folders(): string[] {
    return ['results', 'examiners'].map((name) => join(this.#folder, name));
  }

  read(code: string): Results | null {
    const results = bestEffort(() => readStored<Results>(this.#fileOf(code)));
    return results?.v === 1 ? results : null;
  }

  add(code: string, commit: string, more: Results['byKey']): void {
    const results: Results = { v: 1, commit, byKey: { ...this.read(code)?.byKey, ...more } };
    writeWhole(this.#fileOf(code), JSON.stringify(results));
    for (const old of this.states().slice(MOST_STATES_KEPT)) rmSync(this.#fileOf(old), { force: true });
  }

  notesOn(spec: string): ExaminerNotes {
    return bestEffort(() => readStored<ExaminerNotes>(this.#notesFileOf(spec))) ?? { pictures: [] };
  }

  setNotes(spec: string, notes: ExaminerNotes): void {
    writeWhole(this.#notesFileOf(spec), JSON.stringify(notes));
  }

  #fileOf(code: string): string {
    return join(this.#folder, 'results', `${code}.json`);
  }

  #notesFileOf(spec: string): string {
    return join(this.#folder, 'examiners', `${hash('sha1', spec)}.json`);
  }
}
