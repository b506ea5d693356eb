import { join } from 'node:path';
import type { Change, ChangedFile, Check, FileDiff, Finding } from '../kernel/check.ts';
import { readIfPresent } from '../system/files.ts';
import { findTampering, mayWeakenChecks } from './tamper/index.ts';
import { SCRIPT_FILES, scopeOfChecks } from './tamper/scope.ts';

/** Reads only those files of a change that could weaken the checks, and scans them. */
export async function tamperingIn(
  { files }: Change,
  root: string,
  checks: readonly Check[],
  workspace: { readChanges(files: readonly ChangedFile[]): Promise<FileDiff[]> },
): Promise<Finding[]> {
  const changedScripts = await workspace.readChanges(files.filter(({ path }) => SCRIPT_FILES.includes(path)));
  const scope = scopeOfChecks(
    checks,
    (name) => changedScripts.find(({ path }) => path === name)?.before ?? readIfPresent(join(root, name)) ?? '',
  );
  return findTampering(await workspace.readChanges(files.filter((file) => mayWeakenChecks(file, scope))), scope);
}
