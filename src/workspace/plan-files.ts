// Reads and writes a workspace's plan. vralphy's own is a plain file, and any other is a file and a record.

import { rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  annotatedText,
  PLAN_RECORD_VERSION,
  type PlanRecord,
  planRecordFile,
  readPlanRecord,
} from '../config/plan-record.ts';
import type { Project } from '../config/project.ts';
import { bestEffort } from '../errors.ts';
import { isOversize, mostBytesOf } from '../formats/limits.ts';
import { closestTo, withTicksOf } from '../plan/annotations.ts';
import { isTooLarge, parsePlan } from '../plan/parse.ts';
import type { PlanFile } from '../plan/plan-file.ts';
import { readIfPresent, readStart, writeWhole } from '../system/files.ts';

type Texts = Omit<PlanFile, 'keepProposal'>;

export function plainPlanFile(file: string): Texts {
  // An agent may write any amount. The start is enough to tell that it is over the limit.
  const read = () =>
    isOversize('plan', statSync(file, { throwIfNoEntry: false })?.size ?? 0)
      ? readStart(file, mostBytesOf('plan') + 1).toString()
      : readIfPresent(file);
  return {
    read,
    write(text) {
      if (read() !== text) writeWhole(file, text);
    },
    setShown() {},
  };
}

/** For a worktree, `main` is the project that it was made from, whose file has the author's newest text. */
export function annotatedPlanFile(project: Project, main?: Project): Texts {
  const { path, kind } = project.planSource;
  const inProject = join(project.root, path);
  const file = plainPlanFile(inProject);

  function save(annotated: string, isShown: boolean, others: readonly string[] = []): void {
    const source =
      kind === 'fix' ? null : closestTo(annotated, [...others, ...authorsTexts(project), ...authorsTexts(main)]);
    const author =
      typeof source !== 'string' || source === annotated
        ? (source ?? null)
        : withTicksOf(parsePlan(annotated, path), parsePlan(source, path));
    // A kill between the two steps must not leave annotations in a file that counts as the author's.
    if (isShown) saveRecord(project, { author, annotated, isShown });
    const text = isShown ? annotated : author;
    if (text !== null) file.write(text);
    else if (kind === 'fix') removeWithFolders(inProject);
    if (!isShown) saveRecord(project, { author, annotated, isShown });
  }

  const read = () => {
    const text = file.read();
    return text !== null && isTooLarge(text) ? text : annotatedText(project, text);
  };
  return {
    read,
    write(text, { isUsers = false } = {}) {
      save(text, readPlanRecord(project)?.isShown ?? false, isUsers ? [text] : []);
    },
    setShown(isShown) {
      const record = readPlanRecord(project);
      const annotated = record?.isShown ? record.annotated : read();
      if (annotated !== null && isShown !== (record?.isShown ?? false)) save(annotated, isShown);
    },
  };
}

/** git may have changed the file since the record was saved, and the user may have, so either can be the newer. */
function authorsTexts(project: Project | undefined): string[] {
  if (!project) return [];
  const record = readPlanRecord(project);
  const inFile = record?.isShown ? null : readIfPresent(join(project.root, project.planSource.path));
  return [inFile, record?.author ?? null].filter((text) => text !== null);
}

function saveRecord(project: Project, record: PlanRecord): void {
  const file = planRecordFile(project);
  const text = JSON.stringify({ v: PLAN_RECORD_VERSION, ...record });
  if (file && readIfPresent(file) !== text) writeWhole(file, text);
}

/** The two folders above a fix's plan go too, unless they hold something else. */
function removeWithFolders(file: string): void {
  rmSync(file, { force: true });
  for (const folder of [dirname(file), dirname(dirname(file))]) bestEffort(() => rmdirSync(folder));
}
