// The checkout in which an examiner works and scenarios run: the product, without the builders' tests and notes.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { roleOf } from '../../checks/challenge/files.ts';
import { withoutInlineTests } from '../../checks/challenge/take-away.ts';
import { isSnapshot } from '../../checks/tamper/paths.ts';
import { filesOfExam } from '../../config/exams.ts';
import type { Project } from '../../config/project.ts';
import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { examFolderOf } from '../../plan/exam.ts';
import { readIfPresent } from '../../system/files.ts';
import { type CleanCheckout, type FileTexts, withCleanCheckout } from '../../workspace/clean-checkout.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import { type ExamFiles, textFilesOf } from './files.ts';

const BUILDERS_NOTES = [LAYOUT.plan, LAYOUT.memories, LAYOUT.acceptedFailures];
/** A folder of such a name inside the source may be part of the product, such as the pages under `app/tests/`. */
const TESTS_ONLY =
  /^(?:(?:packages|apps|crates|services)\/[^/]+\/|[^/]+\/(?=src\/test))?(?:tests?|spec|e2e|src\/test)\/|(?:^|\/)__tests__\//;

/** Narrower than what test runners accept, since the product needs a module such as `testing.py`. */
const TEST_NAME = /(?:[._-](?:test|spec|cy)|(?:^|\/)(?:tests?|test[_-][^/]+|conftest))\.(?!rs$)\w+$|\.bats$/;

/** Such as `spec/openapi.yaml` or `api-spec.json`, which the product may read. */
const DESCRIPTION = /(?:(?:^|\/)spec\/[^/]+|[_-]spec)\.(?:json|ya?ml|xml|md|proto|graphql)$/;

export interface ExamContents {
  spec: string;
  files: ExamFiles;
  /** The folder of the project whose spec and guide the checkout gets, since these may not be committed. */
  usersRoot: string;
}

export function withExamCheckout<Result>(
  worktree: Worktree,
  commit: string,
  contents: ExamContents,
  use: (clean: CleanCheckout) => Promise<Result>,
): Promise<Result> {
  return withCleanCheckout(worktree, commit, (tracked) => changesFor(worktree.setup, tracked, contents), use);
}

/** Of the changes that make an exam's checkout, those that take the builders' tests out of it are dropped. */
export function withBuildersTests(changes: FileTexts): FileTexts {
  return new Map([...changes].filter(([path]) => !isBuildersTest(path)));
}

async function changesFor(
  { root, planSource }: Project,
  tracked: readonly string[],
  { spec, files, usersRoot }: ExamContents,
): Promise<FileTexts> {
  const changes = new Map<string, string | null>([...BUILDERS_NOTES, planSource.path].map((path) => [path, null]));
  // What is not text can only be a scenario's input that the user has committed.
  const texts = textFilesOf(root, spec);
  const inputs = filesOfExam(root, spec).flatMap((path) => (path in texts ? [] : `${examFolderOf(spec)}/${path}`));
  for (const path of tracked) {
    if (inputs.includes(path)) continue;
    if (isWithin(path, [LAYOUT.exams]) || isBuildersTest(path)) changes.set(path, null);
    else if (path.endsWith('.rs')) {
      const text = readIfPresent(join(root, path)) ?? '';
      const rest = text.includes('test') ? await withoutInlineTests(path, text) : text;
      if (rest !== text) changes.set(path, rest);
    }
  }
  changes.set(spec, readFileSync(join(usersRoot, spec), 'utf8'));
  for (const [path, text] of Object.entries(files)) changes.set(`${examFolderOf(spec)}/${path}`, text);
  return changes;
}

function isBuildersTest(path: string): boolean {
  if (DESCRIPTION.test(path) && !/(?:^|\/)(?:tests?|e2e)\//.test(path)) return false;
  return roleOf(path) === 'test' && (isSnapshot(path) || TEST_NAME.test(path) || TESTS_ONLY.test(path));
}
