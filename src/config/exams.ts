// Reads the exams under `.vralphy/exams/`.

import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { plainText } from '../formats/text.ts';
import {
  EXAM_FILE,
  type ExamItem,
  type ExamRecord,
  examFolderOf,
  parseExam,
  parseRecord,
  RECORD_FILE,
} from '../plan/exam.ts';
import { criteriaOf } from '../plan/spec.ts';
import { readIfPresent } from '../system/files.ts';
import { allSpecs } from './specs.ts';
import { readUserText } from './user-text.ts';

/** Files that would break the project's linters or test runners are committed with this added to their names. */
export const AS_TEXT = '.txt';

export interface Exam {
  spec: string;
  /** These two are from the project's folder. */
  folder: string;
  file: string;
  items: ExamItem[];
  /** The lines of `file` that could not be read. */
  unreadable: number[];
  /** `null` for an exam that a person wrote. */
  record: ExamRecord | null;
  /** The other files, from `folder`. */
  scripts: string[];
  /** It changes whenever a script does. */
  digest: string;
}

export function readExam(root: string, spec: string): Exam | null {
  const folder = examFolderOf(spec);
  for (const name of [EXAM_FILE, EXAM_FILE + AS_TEXT]) {
    const file = `${folder}/${name}`;
    const text = readUserText(join(root, file), file);
    if (text === null) continue;
    const scripts = filesOfExam(root, spec).filter((path) => path !== name && path !== RECORD_FILE);
    const contents = scripts.map((path) => [path, plainText(readFileSync(join(root, folder, path), 'utf8'))]);
    const record = parseRecord(readIfPresent(join(root, folder, RECORD_FILE)) ?? '');
    const ids = criteriaOf(readIfPresent(join(root, spec)) ?? '').map(({ id }) => id);
    return {
      spec,
      folder,
      file,
      ...parseExam(text, ids),
      record,
      scripts,
      digest: hash('sha1', JSON.stringify(contents)),
    };
  }
  return null;
}

/** The folders of the exams whose spec has been renamed or deleted, from the project's folder. */
export function examsWithoutSpec(root: string): string[] {
  const inUse = allSpecs(root).map(examFolderOf);
  const files = globSync(`${LAYOUT.exams}/**/${EXAM_FILE}{,${AS_TEXT}}`, { cwd: root, followSymbolicLinks: false });
  return files.map((file) => posix.dirname(file)).filter((folder) => !inUse.includes(folder));
}

/** Paths from the exam's folder. The exam of `specs/a/b.md` lies inside that of `specs/a.md`, and is left out. */
export function filesOfExam(root: string, spec: string): string[] {
  const folder = examFolderOf(spec);
  const ignore = ['**/{node_modules,__pycache__,.git}/**', '**/.DS_Store'];
  const files = globSync('**', { cwd: join(root, folder), dot: true, followSymbolicLinks: false, ignore }).sort();
  const others = files.some((path) => path.includes('/')) ? allSpecs(root).map(examFolderOf) : [];
  const nested = others.filter((other) => other.startsWith(`${folder}/`));
  return files.filter((path) => !isWithin(`${folder}/${path}`, nested));
}
