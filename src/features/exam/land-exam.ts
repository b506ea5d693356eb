// An exam lands like any other change, so it cannot turn the project's checks red.

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { hasTestName } from '../../checks/tamper/paths.ts';
import type { Verifier } from '../../checks/verifier.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { addToIndex, addTracked, isIgnored, restoreFiles, writeTree } from '../../git/staging.ts';
import { readStatus } from '../../git/status.ts';
import { note } from '../../kernel/events.ts';
import type { UsersBranch } from '../../landing/branch.ts';
import { contentGate } from '../../landing/gates.ts';
import { type Gate, land } from '../../landing/landing.ts';
import { EXAM_FILE, examFolderOf } from '../../plan/exam.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { fromProject } from '../../workspace/paths.ts';
import { ScratchWorktree } from '../../workspace/scratch.ts';
import { installDependencies } from '../../workspace/set-up/install.ts';
import type { Worktree } from '../../workspace/worktree.ts';
import { asText, type ExamFiles, replaceExamFiles, textFilesOf } from './files.ts';

interface Target {
  worktree: Worktree;
  verifier: Verifier;
  branch: UsersBranch;
  signal: AbortSignal;
}

type Result = Awaited<ReturnType<typeof land>>;

/** If the project's checks or hooks refuse the exam's files, they are committed under names that no tool looks at. */
export async function landExam(spec: string, files: ExamFiles, target: Target): Promise<Result> {
  const { worktree, verifier, branch, signal } = target;
  const { git, paths, setup } = branch.checkout;
  if (await isIgnored(git, `${paths.prefix}${examFolderOf(spec)}/`)) {
    replaceExamFiles(setup.root, spec, files);
    return { kind: 'no-commit' };
  }

  const tries: { files: ExamFiles; result: Result }[] = [];
  // A test runner would run such a file for ever after, even if it passes today.
  const asWritten = Object.keys(files).some(hasTestName) ? [] : [files];
  for (const renamed of [...asWritten, asText(files, { except: EXAM_FILE }), asText(files)]) {
    if (tries.some((earlier) => Object.keys(earlier.files).join() === Object.keys(renamed).join())) continue;
    const result = await landFiles(spec, renamed, target, {});
    const [first] = tries;
    if (result.kind === 'landed' && first?.result.kind === 'failed') {
      const why = `The exam of ${spec} has .txt added to its file names, because ${first.result.summary}`;
      note(worktree.journal, why);
    }
    if (result.kind !== 'failed' || (result.fault !== 'check' && result.fault !== 'git-hook')) return result;
    // `verify` also examines a project whose checks are red, and the exam is not the cause of that.
    const isRedWithout = () => worktree.inspect((tree) => verifier.isAnyRed(verifier.checks.current, tree, signal));
    if (!first && result.fault === 'check' && (await isRedWithout()))
      return landFiles(spec, renamed, target, { skipsChecks: true, skipsHooks: true });
    tries.push({ files: renamed, result });
  }
  // A hook that refuses the files under every name objects to something else, such as the commit's message.
  const checked = tries.find(({ result }) => result.kind === 'failed' && result.fault === 'git-hook');
  return checked
    ? landFiles(spec, checked.files, target, { skipsHooks: true })
    : (tries[0]?.result ?? { kind: 'no-commit' });
}

async function landFiles(
  spec: string,
  files: ExamFiles,
  { worktree, verifier, branch, signal }: Target,
  { skipsChecks = false, skipsHooks = false },
): Promise<Result> {
  const { git, paths } = worktree;
  const area = new ExamStagingArea(worktree, spec, branch.tip);
  const checks: Gate = async (change, _signal, outdated) =>
    (await installDependencies(worktree, change.tree)) ??
    worktree.runChecks(() =>
      verifier.verify(change, { checks: [], ignorePathFilters: false }, AbortSignal.any([signal, outdated])),
    );
  const name = posix.relative(LAYOUT.exams, examFolderOf(spec));
  try {
    await area.put(files, branch.tip);
    const result = await land(
      {
        name: `the exam of ${name}`,
        gates: [contentGate(area), ...(skipsChecks ? [] : [checks])],
        rules: () => verifier.rules,
        async stage() {
          await addTracked(git);
          const staged = (await readStatus(git)).entries.filter((entry) => entry.staged);
          if (staged.length === 0) return { kind: 'no-commit' };
          const change = { tree: await writeTree(git), files: fromProject(paths.prefix, staged) };
          return { kind: 'staged', ...change, message: `test: examine ${name}`, skipsHooks };
        },
      },
      area,
      branch,
      signal,
    );
    if (result.kind === 'landed' || result.kind === 'no-commit') await restoreDeleted(branch.checkout, spec, files);
    return result;
  } finally {
    await worktree.reset(branch.tip);
  }
}

/** The user may have deleted the earlier exam without committing that, and git brings back only the files that differ. */
async function restoreDeleted({ git, paths }: Checkout, spec: string, files: ExamFiles): Promise<void> {
  const all = Object.keys(files).map((path) => `${paths.prefix}${examFolderOf(spec)}/${path}`);
  const deleted = all.filter((path) => !existsSync(join(git.top, path)));
  if (deleted.length > 0) await restoreFiles(git, deleted);
}

/** A worker's worktree while it lands an exam. Only the exam's files move with it to another commit. */
class ExamStagingArea extends ScratchWorktree {
  readonly #spec: string;

  constructor({ target, git, worker, setup }: Worktree, spec: string, base: string) {
    const options = target.optionsForWorktree(git.top, worker);
    // The user's hooks may format the exam.
    const readOnly = options.readOnly.filter((path) => path !== join(setup.root, LAYOUT.exams));
    super(target, git.top, base, { ...options, readOnly });
    this.#spec = spec;
  }

  async put(files: ExamFiles, commit: string): Promise<void> {
    await this.reset(commit);
    const changed = replaceExamFiles(this.setup.root, this.#spec, files);
    await addToIndex(
      this.git,
      changed.map((path) => this.target.paths.prefix + path),
    );
  }

  override async moveTo(commit: string): Promise<string[]> {
    if (commit === this.base) return [];
    await this.put(textFilesOf(this.setup.root, this.#spec), commit);
    return [];
  }
}
