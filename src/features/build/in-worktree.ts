import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { scalarFields, variableOf } from '../../config/overrides.ts';
import { projectAt, repositoryOf } from '../../config/project.ts';
import { requirePlan } from '../../config/read-plan.ts';
import type { BuildOptions, View } from '../../config/session.ts';
import { type Setup, setupWith } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import { mergeBase } from '../../git/history.ts';
import { branchTip } from '../../git/refs.ts';
import { worktreeOfBranch } from '../../git/worktrees.ts';
import { lastGoodCommit } from '../../journal/checkpoint.ts';
import { type Loop, LoopRecords } from '../../journal/loop-record.ts';
import { listRuns } from '../../journal/runs.ts';
import { commandToMerge, toResume } from '../../journal/status.ts';
import type { Stop } from '../../kernel/stop.ts';
import { Run } from '../../run/run.ts';
import { duplicate, statOf } from '../../system/file-contents.ts';
import { ownIdentity } from '../../system/identity.ts';
import { classifyChanges } from '../../workspace/changes.ts';
import { type Checkout, openCheckout } from '../../workspace/checkout.ts';
import { createWorktree } from '../../workspace/create-worktree.ts';
import { commitOwnFiles } from '../../workspace/own-files.ts';
import { annotatedPlanFile, plainPlanFile } from '../../workspace/plan-files.ts';
import { prepareWorktree } from '../../workspace/set-up/install.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';

/** A loop's settings are read in the checkout and again in its worktree, and would give each warning twice. */
export function warningOnce(view: View): View {
  const given = new Set<string>();
  return {
    ...view,
    say(level, text) {
      if (level === 'warning' && given.has(text)) return;
      if (level === 'warning') given.add(text);
      view.say(level, text);
    },
  };
}

/** Starts a loop: a build in a new worktree, on a branch of its own. It only reads the user's checkout, and needs no lock. */
export async function startLoop(
  checkout: Checkout,
  options: BuildOptions,
  buildThere: (setup: Setup) => Promise<Stop>,
): Promise<Stop> {
  const id = randomBytes(3).toString('hex');
  const branch = options.branch ?? `vralphy/${id}`;
  const loop = await createLoop(checkout, options, { id, branch, ...(await startingPoint(checkout, branch)) });
  await copyOwnFiles(checkout, loop);
  return runLoopIn(checkout, new LoopRecords(repositoryOf(checkout.setup)), loop, buildThere);
}

/** Makes a loop's worktree, branch and record. */
export async function createLoop(
  checkout: Checkout,
  options: BuildOptions,
  { id, branch, base, ownsBranch }: Pick<Loop, 'id' | 'branch' | 'base' | 'ownsBranch'>,
): Promise<Loop> {
  const { setup } = checkout;
  const repository = repositoryOf(setup);
  const start = ownsBranch ? { newBranch: branch, commit: base } : { branch };
  const top = await createWorktree(checkout, `${basename(repository.top)}-${id}`, start);
  const loops = new LoopRecords(repository);
  const loop: Loop = {
    id,
    branch,
    ownsBranch,
    top,
    prefix: repository.prefix,
    base,
    isSetUp: false,
    startedAt: Date.now(),
    invocation: invocationOf(setup, options),
    process: ownIdentity(),
    settled: [],
    held: [],
    removed: null,
    events: [],
  };
  loops.save(loop);
  keepRunsIn(loops.folderOf(loop), loop);
  return loop;
}

async function startingPoint({ git, setup }: Checkout, branch: string): Promise<Pick<Loop, 'base' | 'ownsBranch'>> {
  const head = lastGoodCommit(repositoryOf(setup).stateDir) ?? (await git.resolve('HEAD'));
  if (!head) throw new UserError('A worktree starts from a commit, and there is none.', 'Commit your files first.');
  const place = await worktreeOfBranch(git, branch);
  if (place !== null) {
    throw new UserError(
      `The branch ${branch} is checked out in ${place}.`,
      `Name another. If it is a loop's, go on with: vralphy loops resume ${branch}`,
    );
  }
  const tip = await branchTip(git, branch);
  return { base: (tip && (await mergeBase(git, head, tip))) ?? tip ?? head, ownsBranch: tip === null };
}

/** What `loops resume` repeats. Options that apply only to the first start are left out. */
function invocationOf({ flags, env, cwd, planSource }: Setup, options: BuildOptions): Loop['invocation'] {
  const names = scalarFields.map(({ key }) => variableOf(key));
  const onlyOnce = { worktree: undefined, branch: undefined, trustChanges: undefined };
  return {
    options: { ...options, ...onlyOnce },
    flags: { ...flags, ...onlyOnce, plan: planSource.name, config: flags.config && resolve(cwd, flags.config) },
    variables: Object.fromEntries(names.map((name) => [name, env[name]])),
  };
}

/** Copies the specs, the plan and `.vralphy/` as the user has them, committed or not. */
async function copyOwnFiles(checkout: Checkout, { top, branch, ownsBranch }: Loop): Promise<void> {
  const { paths, setup } = checkout;
  const { own } = await classifyChanges(checkout);
  if (!ownsBranch) {
    if (own.length > 0)
      setup.view.say('warning', `${branch} goes on as it is, without your changes to ${listed(own)}.`);
    return;
  }
  for (const path of own) {
    if (statOf(join(paths.top, path))) duplicate(join(paths.top, path), join(top, path));
    else rmSync(join(top, path), { force: true });
  }
  const { planSource } = setup;
  const there = { ...projectAt(resolve(top, paths.prefix)), planSource };
  const file = planSource.kind === 'own' ? plainPlanFile(join(top, paths.plan)) : annotatedPlanFile(there, setup);
  file.write(verifiedPlan(setup).text);
}

/** git deletes a worktree's own folder with it, so the runs there are a link to a place that stays. */
function keepRunsIn(folder: string, { top, prefix }: Loop): void {
  const { stateDir } = repositoryOf(projectAt(resolve(top, prefix)));
  for (const path of [stateDir, join(folder, 'runs')]) mkdirSync(path, { recursive: true, mode: 0o700 });
  symlinkSync(relative(stateDir, join(folder, 'runs')), join(stateDir, 'runs'));
}

/** Runs a build in the loop's worktree, which is first set up from the user's checkout if it has yet to be. */
export async function runLoopIn(
  checkout: Checkout,
  loops: LoopRecords,
  loop: Loop,
  buildThere: (setup: Setup) => Promise<Stop>,
): Promise<Stop> {
  const { setup } = checkout;
  const root = resolve(loop.top, loop.prefix);

  const beside = () =>
    setupWith(
      { ...setup, cwd: root, dialogue: null },
      { ...projectAt(root), planSource: setup.planSource },
      setup.config,
    );
  setup.view.say('note', `The loop ${loop.id} builds on the branch ${loop.branch}, in ${loop.top}`);
  loops.save(loop, { process: ownIdentity() });
  try {
    const there = await openCheckout(new Run(beside()));
    if (!setup.flags.dryRun) await prepareWorktree(checkout, there, { isResumed: loop.isSetUp });
    if (!loop.isSetUp) {
      await commitOwnFiles(there, requirePlan(there.setup));
      // What was carried over is the user's, and no work of the loop's.
      loops.save(loop, {
        isSetUp: true,
        base: loop.ownsBranch && listRuns(loops.folderOf(loop)).length === 0 ? await there.git.head() : loop.base,
      });
    }
    const ending = await buildThere(beside());
    setup.view.say('result', whereTheWorkIs(loop));
    return ending;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(
      error.message,
      `${error.fix}\nThe loop is in ${root}. ${toResume(loop.id).sentence}`,
      error.exitCode,
    );
  } finally {
    loops.save(loop, { process: null });
  }
}

export function whereTheWorkIs({ branch, id }: Loop): string {
  return `The work is on the branch ${branch}. To take it: ${commandToMerge(id)}`;
}
