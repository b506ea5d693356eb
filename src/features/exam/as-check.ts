// A failing scenario becomes a task's `check:`, and needs the same surroundings there as in the exam.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { examFolderOf } from '../../plan/exam.ts';
import type { Environment } from '../../system/command.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { withScenarioEnvironment } from './environment.ts';
import { readExamFiles, writeExamFiles } from './files.ts';

/** While `use` runs, the workspace has those of the exam's files that git ignores or has under another name. */
export function withScenarioSurroundings<Result>(
  workspace: Checkout,
  spec: string,
  use: (env: Environment) => Promise<Result>,
): Promise<Result> {
  const { root } = workspace.setup;
  const fileOf = (path: string) => join(root, examFolderOf(spec), path);
  const files = { ...readExamFiles(workspace.run.setup.root, spec), ...readExamFiles(root, spec) };
  const missing = Object.entries(files).filter(([path]) => !existsSync(fileOf(path)));
  writeExamFiles(root, spec, Object.fromEntries(missing));
  return withScenarioEnvironment(workspace, spec, use).finally(() => {
    for (const [path] of missing) rmSync(fileOf(path), { force: true });
  });
}
