// An exam's files, as text in memory.

import { isUtf8 } from 'node:buffer';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { AS_TEXT, filesOfExam } from '../../config/exams.ts';
import { isUnfitToAdd } from '../../git/file-kinds.ts';
import { EXAM_FILE, examFolderOf, RECORD_FILE } from '../../plan/exam.ts';
import { readToSearch, statOf } from '../../system/file-contents.ts';

const LARGEST_FILE = 256 * 1024;
const MOST_FILES = 200;

/** By their paths from the exam's folder. */
export type ExamFiles = Record<string, string>;

/** The files under the names by which the exam's commands know them. Pictures, logs and other output are left out. */
export function readExamFiles(root: string, spec: string): ExamFiles {
  const folder = join(root, examFolderOf(spec));
  const entries = filesOfExam(root, spec).flatMap((path): [string, string][] => {
    const file = join(folder, path);
    const isFit = statOf(file)?.isFile() && !path.endsWith('.log') && !isUnfitToAdd(folder, path);
    const bytes = isFit ? readToSearch(file, LARGEST_FILE) : null;
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? [[nameInUse(path), bytes.toString()]] : [];
  });
  const isMain = ([path]: [string, string]) => Number(path === EXAM_FILE || path === RECORD_FILE);
  return Object.fromEntries(entries.toSorted((one, other) => isMain(other) - isMain(one)).slice(0, MOST_FILES));
}

/** Replaces the exam in a project's folder, and returns the paths from there of all that it wrote or removed. */
export function replaceExamFiles(root: string, spec: string, files: ExamFiles): string[] {
  const folder = examFolderOf(spec);
  const old = filesOfExam(root, spec);
  for (const path of old) rmSync(join(root, folder, path));
  writeExamFiles(root, spec, files);
  return [...new Set([...old, ...Object.keys(files)])].map((path) => `${folder}/${path}`);
}

export function writeExamFiles(root: string, spec: string, files: ExamFiles): void {
  for (const [path, text] of Object.entries(files)) {
    const file = join(root, examFolderOf(spec), path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

const RENAMED = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|sh|bash|json|ya?ml|toml|html|css|md)$/;

/** With `.txt` added to their names, no linter, formatter or test runner takes these files for its own. */
export function asText(files: ExamFiles, { except }: { except?: string } = {}): ExamFiles {
  const nameOf = (path: string) => (RENAMED.test(path) && path !== except ? path + AS_TEXT : path);
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [nameOf(path), text]));
}

function nameInUse(path: string): string {
  const without = path.slice(0, -AS_TEXT.length);
  return path.endsWith(AS_TEXT) && RENAMED.test(without) ? without : path;
}
