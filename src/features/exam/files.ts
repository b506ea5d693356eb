// An exam's files, as text in memory.

import { isUtf8 } from 'node:buffer';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { AS_TEXT, filesOfExam } from '../../config/exams.ts';
import { isUnfitToAdd } from '../../git/file-kinds.ts';
import { EXAM_FILE, examFolderOf, RECORD_FILE } from '../../plan/exam.ts';
import { readToSearch, statOf } from '../../system/file-contents.ts';

const LARGEST_FILE = 256 * 1024;
const MOST_FILES = 200;

/** By their paths from the exam's folder. */
export type ExamFiles = Record<string, string>;

/** The files under the names by which the exam's commands know them. */
export function readExamFiles(root: string, spec: string): ExamFiles {
  return Object.fromEntries(Object.entries(textFilesOf(root, spec)).map(([path, text]) => [nameInUse(path), text]));
}

/** The files as they are named on disk. Pictures and other output are left out, and so is a log that nothing names. */
export function textFilesOf(root: string, spec: string): ExamFiles {
  const folder = join(root, examFolderOf(spec));
  const entries = filesOfExam(root, spec).flatMap((path): [string, string][] => {
    const file = join(folder, path);
    const bytes = statOf(file)?.isFile() && !isUnfitToAdd(folder, path) ? readToSearch(file, LARGEST_FILE) : null;
    return bytes && isUtf8(bytes) && !bytes.includes(0) ? [[path, bytes.toString()]] : [];
  });
  // For a product that reads logs, a log is a scenario's input.
  const isNamed = (log: string) => entries.some(([path, text]) => path !== log && text.includes(posix.basename(log)));
  const wanted = entries.filter(([path]) => !path.endsWith('.log') || isNamed(path));
  const isMain = ([path]: [string, string]) => Number([EXAM_FILE, RECORD_FILE].includes(nameInUse(path)));
  return Object.fromEntries(wanted.toSorted((one, other) => isMain(other) - isMain(one)).slice(0, MOST_FILES));
}

/**
 * Replaces the exam in a project's folder, and returns the paths from there of all that it wrote or removed.
 * Any other file there, such as a picture, is the user's and stays.
 */
export function replaceExamFiles(root: string, spec: string, files: ExamFiles): string[] {
  const folder = examFolderOf(spec);
  const old = Object.keys(textFilesOf(root, spec));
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
