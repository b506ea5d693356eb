import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProject, type ProjectRepository, projectAt, repositoryOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { Git } from '../../git/git.ts';
import { commitsBeyond, hasCommits } from '../../git/history.ts';
import { branchTip } from '../../git/refs.ts';
import { headOfWorktree, relinkWorktrees } from '../../git/worktrees.ts';
import { lastGoodCommit } from '../../journal/checkpoint.ts';
import { type Loop, LoopRecords } from '../../journal/loop-record.ts';
import { replay } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import { runStatus } from '../../journal/status.ts';
import type { RunState } from '../../kernel/state.ts';
import type { Environment } from '../../system/command.ts';
import { isAlive, type ProcessIdentity } from '../../system/identity.ts';
import { worktreesHome } from '../../workspace/create-worktree.ts';

type LoopState =
  | 'running'
  /** It ended with tasks left. */
  | 'stopped'
  | 'crashed'
  /** It finished, and has commits to merge. */
  | 'ready'
  /** It finished without making a commit. */
  | 'empty'
  /** A merge could not land some of its commits. */
  | 'conflict'
  | 'merged'
  | 'discarded';

export interface LoopSummary {
  loop: Loop;
  state: LoopState;
  /** Its last good commit. */
  tip: string;
  /** Its commits that this checkout lacks. */
  pending: string[];
  /** Oldest first. */
  runs: RunState[];
}

/** A project's loop records, with git for the checkout that the command was given in. */
export class Loops extends LoopRecords {
  readonly git: Git;

  constructor(repository: ProjectRepository, env: Environment) {
    super(repository);
    this.git = new Git(repository, env);
  }
}

export function loopsAt({ cwd, env }: CwdAndEnv): Loops {
  const repository = repositoryOf(findProject(cwd));
  relinkWorktrees(repository, worktreesHome(env));
  return new Loops(repository, env);
}

/** `null` when the worktree is gone. */
export function checkoutOf({ top, prefix }: Loop): ProjectRepository | null {
  return existsSync(join(top, '.git')) ? projectAt(resolve(top, prefix)).repository : null;
}

export function requireWorktree(loop: Loop): string {
  if (checkoutOf(loop)) return resolve(loop.top, loop.prefix);
  const kept = loop.removed ? `Its work is kept at ${loop.removed.ref}` : `Merge or discard it, with vralphy loops.`;
  throw new UserError(`The worktree of ${loop.id} is gone.`, kept);
}

/** The process that runs the loop, or a build that the user started in its worktree. */
export function loopProcess(loops: Loops, loop: Loop): ProcessIdentity | null {
  const run = listRuns(loops.folderOf(loop)).at(-1);
  return liveProcess(loop, run && replay(run.journal));
}

function liveProcess(loop: Loop, last: RunState | undefined): ProcessIdentity | null {
  return [loop.process, !last?.stop && last?.header?.process].find((one) => one && isAlive(one)) || null;
}

export function requireIdle(loops: Loops, loop: Loop): void {
  if (!loopProcess(loops, loop)) return;
  throw new UserError(`The loop ${loop.id} is running.`, `Wait for it, or run: vralphy loops stop ${loop.id}`);
}

export function requireOutside({ git }: Loops, { id, top }: Loop): void {
  if (git.top === top) throw new UserError(`This is the worktree of ${id}.`, 'Run that in your own checkout.');
}

export async function summarizeLoop(loops: Loops, loop: Loop): Promise<LoopSummary> {
  const { git } = loops;
  const runs = listRuns(loops.folderOf(loop)).map(({ journal }) => replay(journal));
  // A pruned loop had nothing left to merge. Asking git again would walk all later history, once for each loop.
  if (loop.removed && loop.events.at(-1)?.what !== 'discarded') {
    const { tip } = loop.removed;
    return { loop, tip, pending: [], runs, state: tip === loop.base ? 'empty' : 'merged' };
  }
  const isRunning = liveProcess(loop, runs.at(-1)) !== null;
  const checkout = checkoutOf(loop);
  // If the branch has been renamed, the worktree's HEAD still has its tip.
  const headThere = () => checkout && headOfWorktree(git, loop.top);
  const onBranch = (await branchTip(git, loop.branch)) ?? (await headThere());
  const tip = loop.removed?.tip ?? (checkout && lastGoodCommit(checkout.stateDir)) ?? onBranch ?? loop.base;
  const isKnown = await hasCommits(git, [loop.base, tip]);
  const settled = new Set(loop.settled);
  const pending = isKnown ? (await commitsBeyond(git, loop.base, tip)).filter((one) => !settled.has(one)) : [];
  const facts = { loop, tip, pending, runs };
  return { ...facts, state: isRunning ? 'running' : stateWhenIdle(facts) };
}

/** How its last run ended comes from that run's status. What has been merged comes from git. */
function stateWhenIdle({ loop, tip, pending, runs }: Omit<LoopSummary, 'state'>): LoopState {
  if (loop.events.at(-1)?.what === 'discarded') return 'discarded';
  if (loop.held.some(({ commit }) => pending.includes(commit))) return 'conflict';
  const last = runs.at(-1);
  // With no run, a process that is still on record died while it set the worktree up.
  const phase = last ? runStatus(last, { isLive: false }).phase : loop.process ? 'crashed' : 'stopped';
  if (phase === 'crashed') return 'crashed';
  const isComplete = phase === 'finished' || phase === 'count';
  // A loop that stopped in the middle of a task can still be resumed, even if all its commits have been merged.
  const stoppedInTask =
    !isComplete && phase !== 'needs-person' && Object.values(last?.work ?? {}).some(({ task }) => task);
  if (pending.length === 0 && tip !== loop.base && !stoppedInTask) return 'merged';
  if (!isComplete) return 'stopped';
  return pending.length > 0 ? 'ready' : 'empty';
}
