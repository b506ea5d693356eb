import { resolve } from 'node:path';
import { projectAt, repositoryOf } from '../../../config/project.ts';
import type { Setup } from '../../../config/setup.ts';
import { UserError } from '../../../errors.ts';
import type { Git } from '../../../git/git.ts';
import { commitsIn, isAncestor } from '../../../git/history.ts';
import { branchTip } from '../../../git/refs.ts';
import { readSetting } from '../../../git/repository.ts';
import { worktreeOfBranch } from '../../../git/worktrees.ts';
import { readCheckpoint } from '../../../journal/checkpoint.ts';
import { LoopRecords } from '../../../journal/loop-record.ts';
import { bodyOf, TRAILERS, trailersIn } from '../../../plan/trailers.ts';
import type { Report } from '../model.ts';
import type { GitHubRemote } from './github.ts';

export const BRANCH_PREFIX = 'vralphy/';

/** What to push, and under which name. */
export interface PushedHead {
  branch: string;
  commit: string;
}

/** The git setting that names a branch's base. Git renames and deletes it along with the branch. */
export function baseSetting(branch: string): string {
  return `branch.${branch}.vralphyBase`;
}

/** Letter case is ignored, as it is by the usual file system of macOS. */
function isDefault({ defaultBranch }: GitHubRemote, branch: string): boolean {
  return branch.toLowerCase() === defaultBranch.toLowerCase();
}

export function refuseDefaultBranch(github: GitHubRemote, branch: string, fix: string): void {
  if (isDefault(github, branch))
    throw new UserError(`${branch} is the default branch of ${github.remote}, which --pr never pushes.`, fix);
}

/** Whether the branch was made for vralphy's work, and is not a user's branch on which a run happened. */
export async function isVralphyBranch(setup: Setup, github: GitHubRemote, branch: string): Promise<boolean> {
  if (isDefault(github, branch)) return false;
  const loops = new LoopRecords(repositoryOf(setup)).all();
  if (branch.startsWith(BRANCH_PREFIX) || loops.some((loop) => loop.branch === branch)) return true;
  return (await readSetting(github.git, baseSetting(branch))) !== null;
}

/** A user's branch is never pushed. The run gets a new branch, which ends at its last task commit or revert. */
export async function headToPush(setup: Setup, github: GitHubRemote, report: Report): Promise<PushedHead> {
  const { git } = github;
  const { id, branch } = report.run;
  const tip = branch && (await verifiedTip(setup, git, branch));
  if (branch && tip && (await isVralphyBranch(setup, github, branch))) return { branch, commit: tip };

  const ids = new Set([...report.tasks, ...report.dropped].map((task) => task.id));
  const isOfRun = (message: string) =>
    [TRAILERS.task, TRAILERS.reverts].some((key) => trailersIn(bodyOf(message), key).some((one) => ids.has(one)));
  const commits = tip ? await commitsIn(git, tip, repositoryOf(setup).prefix) : [];
  const commit = commits.find(({ message }) => isOfRun(message))?.commit ?? report.tasks.at(-1)?.commit;
  if (!commit) throw new UserError(`No work of the run ${id} is left.`, 'Name another run: vralphy report --all');
  const own = `${BRANCH_PREFIX}${id}`;
  const ownTip = await verifiedTip(setup, git, own);
  return { branch: own, commit: ownTip && (await isAncestor(git, commit, ownTip)) ? ownTip : commit };
}

/** A branch's last verified commit. During a task, or after a crash, its tip may be an agent's own commit. */
async function verifiedTip(setup: Setup, git: Git, branch: string): Promise<string | null> {
  const top = await worktreeOfBranch(git, branch);
  const places = [setup, ...(top ? [projectAt(resolve(top, repositoryOf(setup).prefix))] : [])];
  const builds = places.map(({ repository }) => repository && readCheckpoint(repository.stateDir).inFlight?.build);
  const underway = builds.find((build) => build?.branch === branch);
  return underway?.base ?? branchTip(git, branch);
}
