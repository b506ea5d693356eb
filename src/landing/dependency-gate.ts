import { paragraphs } from '../formats/wording.ts';
import type { GitWorkspace } from '../workspace/set-up/commands.ts';
import { installDependencies } from '../workspace/set-up/install.ts';
import { readRecord } from '../workspace/set-up/record.ts';
import { unnamedImports } from '../workspace/set-up/unnamed-imports.ts';
import type { Gate } from './landing.ts';

/**
 * In a worktree, the checks get the dependencies that the change's own manifests name, and no others. If they then
 * fail, the failure says what was undone, since they may well have passed for the agent.
 */
export function withDependencies(workspace: GitWorkspace, checks: Gate): Gate {
  const undone: string[] = [];
  const { git } = workspace;
  return async (change, ...signals) => {
    const objection =
      (await installDependencies(workspace, change.tree, (text) => undone.push(text))) ??
      (await unnamedImports(git, change, readRecord(git).usersPackages)) ??
      (await checks(change, ...signals));
    return objection?.kind === 'failed' ? { ...objection, detail: paragraphs(...undone, objection.detail) } : objection;
  };
}
