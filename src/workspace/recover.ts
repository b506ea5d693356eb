// Invariant: after `recover`, the checkout is as an orderly stop would have left it. No unverified tick or commit is
// on the branch, partial work is recorded as its task's, and whatever the user has done since the death stands.

import { existsSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { planSourceAt } from '../config/plan-source.ts';
import { repositoryOf } from '../config/project.ts';
import { readPlan } from '../config/read-plan.ts';
import { UserError } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { counted } from '../formats/wording.ts';
import type { Git } from '../git/git.ts';
import { type Anchor, hasTreeSince, refOf, usersNewestCommit } from '../git/history.ts';
import { recordModesAndCase } from '../git/modes-and-case.ts';
import { finishFastForward, lockFiles } from '../git/refs.ts';
import { isUntracked, readStatus, type Status } from '../git/status.ts';
import { taskCommits } from '../git/task-commits.ts';
import { relinkWorktrees, removeLocks } from '../git/worktrees.ts';
import { type ActiveAttempt, planNameIn, untried } from '../journal/checkpoint.ts';
import { readJournal, replay } from '../journal/reader.ts';
import { listRuns, type RunFolder, runFolder } from '../journal/runs.ts';
import { type JournalEntry, note } from '../kernel/events.ts';
import { tickTask } from '../plan/edit.ts';
import { mergeGroupEdits } from '../plan/group-claim.ts';
import { withoutUnverifiedTicks } from '../plan/merge.ts';
import { parsePlan } from '../plan/parse.ts';
import { statOf } from '../system/file-contents.ts';
import { writeWhole } from '../system/files.ts';
import { endLeftoverProcesses } from '../system/processes/leftovers.ts';
import { lastSignOfLife } from '../system/pulse.ts';
import { commonDirOf } from '../system/repository.ts';
import { redactAdded } from '../system/secrets.ts';
import { clearUpAfterAgent, spareUsersRepositories } from './agent-guard.ts';
import { classifyChanges } from './changes.ts';
import { type Checkout, openCheckout } from './checkout.ts';
import { worktreesHome } from './create-worktree.ts';
import { unhideFiles, unhideSource } from './hide-files.ts';
import { saveWork } from './saved-work.ts';
import { savePartialWork } from './take-over.ts';
import { Worktree } from './worktree.ts';

type ActiveBuildAttempt = NonNullable<ActiveAttempt['build']>;

/** Tells what the dead run did from what the user did later, by file times. Paths are absolute, or from the top. */
interface Death {
  isChangedSince(this: void, path: string): boolean;
  existedThen(path: string): boolean;
  isWrittenByRun(this: void, path: string): boolean;
}

/** No file has this fingerprint, so a file that is given it counts as partial work that the user has edited. */
const EDITED = 'edited since';

/** Cleans up after the last run, if that died. The caller holds the lock. */
export async function recover(checkout: Checkout): Promise<void> {
  const { checkpoint, paths } = checkout;
  if (planNameIn(checkpoint.data) === paths.planName) return recoverOwnPlan(checkout);
  const other = await openForPlan(checkout, planNameIn(checkpoint.data));
  await recoverOwnPlan(other);
  await savePartialWork(other, await classifyChanges(other));
  checkpoint.succeed(other.checkpoint, paths.planName);
  await checkout.rereadBranch();
}

function openForPlan({ run, setup }: Checkout, plan: string): Promise<Checkout> {
  const { id, folder, holdsLock, commitRules } = run;
  return openCheckout({
    id,
    folder,
    holdsLock,
    commitRules,
    setup: { ...setup, planSource: planSourceAt(setup.root, { plan }) },
    journalOf: (worker) => run.journalOf(worker),
    newFile: (name) => run.newFile(name),
    variables: (role, taskId) => run.variables(role, taskId),
  });
}

async function recoverOwnPlan(checkout: Checkout): Promise<void> {
  const { checkpoint, journal, paths, setup } = checkout;
  const { stateDir } = repositoryOf(setup);
  const last = listRuns(stateDir).at(-1);
  const crashed = last && !replay(last.journal).stop ? last : null;
  const survivors = crashed ? await endLeftoverProcesses(crashed.id) : 0;
  if (survivors > 0)
    note(journal, `Ended ${counted(survivors, 'process', 'processes')} that the last run left behind.`);

  for (const top of [...checkpoint.data.workers, ...(checkout.isVralphys ? [paths.top] : [])])
    if (existsSync(top)) unhideFiles(top);
  unhideSource(checkout.git);
  const { inFlight } = checkpoint.data;
  const run = inFlight ? runFolder(stateDir, inFlight.runId) : crashed;
  const death = run && deathOf(run, paths.top, survivors);
  if (death) await removeHalfWritten(checkout, inFlight?.build ?? null, death);
  await spareUsersRepositories(checkout.git, (gitDir) => !death?.existedThen(gitDir));
  relinkWorktrees(checkout.git, worktreesHome(setup.env));
  await finishAdvance(checkout);
  await recoverWorkers(checkout, crashed ? readJournal(crashed.journal) : []);
  if (run && death && inFlight) {
    const hasLanded = await recoverTree(checkout, inFlight.build, readJournal(run.journal), death);
    if (!hasLanded) recoverPlan(checkout, run, inFlight, death.isChangedSince(paths.plan));
    checkpoint.endAttempt();
    await checkout.rereadBranch();
  }

  await clearUpAfterAgent(checkout);
  await recordModesAndCase(checkout.git, Object.keys(checkpoint.data.underway?.work ?? {}));
  removeDrafts(setup.root);
}

export function removeDrafts(root: string): void {
  rmSync(join(root, LAYOUT.draft), { recursive: true, force: true });
}

/** Completes the landing that was moving the branch when the run died. */
async function finishAdvance(checkout: Checkout): Promise<void> {
  const { advancing } = checkout.checkpoint.data;
  if (!advancing) return;
  const isOnBranch = await finishFastForward(checkout.git, advancing.commit);
  await checkout.rereadBranch();
  // The user may have reverted it since.
  const plan = isOnBranch && checkout.landed.has(advancing.taskId) ? readPlan(checkout.setup) : null;
  // The commit has the tick, but the file lacks it if git ignores the plan or the run died as it wrote its notes back.
  const commits = plan ? await taskCommits(checkout.git, checkout.paths, [`${advancing.commit}^!`]) : [];
  const open = commits
    .map(({ taskId }) => taskId)
    .filter((taskId) => plan?.tasks.some(({ id, state }) => id === taskId && state !== 'done'));
  if (plan && open.length > 0) checkout.planFile().write(tickTask(plan, ...open).text);
  checkout.checkpoint.setAdvancing(null);
}

/** Saves the partial work of each worker. */
async function recoverWorkers(main: Checkout, journal: JournalEntry[]): Promise<void> {
  const { workers } = main.checkpoint.data;
  if (workers.length === 0) return;
  await main.rereadBranch();
  for (const [index, top] of workers.entries()) {
    const found = main.git.within(top);
    // The worktree may have been deleted, or belong to the project that this one is a copy of.
    if (!found || commonDirOf(found) !== commonDirOf(main.git)) continue;
    const worktree = new Worktree(main, top, index + 1, 'HEAD');
    const { checkpoint, git } = worktree;
    removeLocks(git);
    await worktree.repairFiles();
    const { inFlight, underway, isChecking } = checkpoint.data;
    const status = await readStatus(git);
    for (const path of temporaryFiles(worktree, status)) rmSync(join(top, path));
    // The id of an open task may have landed before, in an earlier plan or before a revert.
    const isOpen = readPlan(main.setup)?.tasks.some(({ id, state }) => id === underway?.taskId && state !== 'done');
    if (underway && (isOpen || !main.landed.has(underway.taskId))) {
      worktree.setBase((await git.resolve(inFlight?.build?.base ?? 'HEAD')) ?? 'HEAD');
      const lastStarted = journal.findLast(
        (entry) =>
          entry.worker === worktree.worker &&
          (entry.type === 'check-started' ||
            entry.type === 'attempt-started' ||
            (entry.type === 'agent-started' && entry.role === 'build')),
      );
      // An earlier version did not record that it was checking. Staged work and the journal are then the only signs.
      const isWorkInIndex = status.head !== worktree.base || status.entries.some(({ staged }) => staged);
      if (isChecking ?? (isWorkInIndex && lastStarted?.type === 'check-started')) worktree.noteCheckOutput(status);
      checkpoint.setUnderway({ ...underway, work: await worktree.unstageWork() });
      await saveWork(worktree, main.checkpoint);
      note(main.journal, `The last run was cut off during ${underway.taskId}. Its work is kept.`);
    }
    // Its copy of the plan may hold an unverified tick.
    await worktree.reset(await git.head());
  }
  main.checkpoint.setWorkers([]);
}

/** Returns whether the attempt had in fact landed. */
async function recoverTree(
  checkout: Checkout,
  build: ActiveBuildAttempt | null,
  journal: JournalEntry[],
  death: Death,
): Promise<boolean> {
  const { git, checkpoint, userFiles } = checkout;
  const status = await readStatus(git);
  const theirs = new Set(status.entries.map(({ path }) => path).filter(death.isChangedSince));
  for (const path of theirs) if (userFiles.isProtected(path)) userFiles.trust(path);
  const attempt = journal.slice(journal.findLastIndex(({ type }) => type === 'attempt-started'));
  const leftByRun = { ...status, entries: status.entries.filter(({ path }) => !theirs.has(path)) };

  const verified = attempt.findLast((entry) => entry.type === 'verified');
  if (!build || (verified?.taskId === build.taskId && (await hasTreeSince(git, build, verified.tree)))) {
    if (build) await finishLanding(checkout, status, leftByRun);
    userFiles.audit();
    return build !== null;
  }

  const { base, branch } = await anchorAfterDeath(git, build, status, death);
  checkout.setBase(base, branch);
  // Once the work is staged or committed, whatever is untracked came from the checks.
  const isWorkInIndex = status.head !== base || leftByRun.entries.some(({ staged }) => staged);
  const wasChecking = checkpoint.data.isChecking ?? attempt.some(({ type }) => type === 'check-started');
  if (isWorkInIndex && wasChecking) checkout.noteCheckOutput(leftByRun);
  const wasAgents = (path: string) =>
    Object.hasOwn(checkpoint.data.underway?.work ?? {}, path) ||
    (death.existedThen(path) && !userFiles.hasCopyOf(path));
  const work = Object.entries(await checkout.unstageWork())
    .filter(([path]) => !theirs.has(path) || wasAgents(path))
    .map(([path, fingerprint]) => [path, theirs.has(path) ? EDITED : fingerprint]);
  checkpoint.setUnderway({ ...(checkpoint.data.underway ?? untried(build.taskId)), work: Object.fromEntries(work) });
  note(checkout.journal, `The last run was cut off during ${build.taskId}.`);
  return false;
}

/** Removes what the checks and hooks wrote, which would otherwise be taken for the user's changes. */
async function finishLanding(checkout: Checkout, { head, entries }: Status, leftByRun: Status): Promise<void> {
  const { checkpoint } = checkout;
  checkpoint.setUnderway(null);
  if (head === null || entries.some(({ staged }) => staged)) return;
  const rewritten = checkout.noteCheckOutput(leftByRun);
  // `moveToRef` records every untracked file as a check's output, even one that the user has made since.
  const { checkOutput } = checkpoint.data;
  const ref = await checkout.moveToRef(rewritten, 'check-output');
  checkpoint.setCheckOutput(checkOutput);
  if (ref)
    note(checkout.journal, `Undid what changed while the last checks ran. To get it back: git cherry-pick -n ${ref}`);
}

/** Where HEAD belongs, given the commits and switches of branch that the user has made since the run died. */
async function anchorAfterDeath(
  git: Git,
  build: ActiveBuildAttempt,
  { head, branch }: Status,
  death: Death,
): Promise<Anchor> {
  if (head === null || branch === build.branch || !death.isChangedSince(join(git.gitDir, 'HEAD'))) {
    return { branch: build.branch, base: (await usersNewestCommit(git, build)) ?? build.base };
  }
  const tip = build.branch && (await git.resolve(refOf(build)));
  if (!tip || tip === build.base) return { base: head, branch };
  throw new UserError(
    `A run was cut off on the branch ${build.branch}, and may have left an unverified commit there.`,
    `Switch to ${build.branch} and run vralphy build, which clears that up.`,
  );
}

/** Takes any unverified tick out of the plan file, and keeps the other edits that are allowed. */
function recoverPlan(checkout: Checkout, run: RunFolder, { plan, build }: ActiveAttempt, isUserEdited: boolean): void {
  const file = checkout.planFile();
  const left = file.read();
  const { path } = checkout.setup.planSource;
  const before = parsePlan(plan, path);
  let trusted = before;
  if (left !== null && isUserEdited) trusted = withoutUnverifiedTicks(parsePlan(left, path), before);
  else if (build) {
    const text = left && redactAdded(checkout.setup.redact, plan, left);
    const merged = mergeGroupEdits(before, text, build.taskId, build.group ?? [build.taskId], checkout.ids);
    for (const sentence of merged.putBack) note(checkout.journal, sentence);
    trusted = merged.plan;
  } else if (left !== null && left !== plan) {
    const kept = join(run.path, 'unfinished-plan.md');
    writeWhole(kept, checkout.setup.redact(left));
    note(checkout.journal, `The last run was cut off during a pass. Its text is kept at ${kept}`);
  }
  file.write(trusted.text, { isUsers: isUserEdited });
  file.setShown(false);
}

/** Removes git's lock files, and the temporary files through which vralphy's own were being replaced. */
async function removeHalfWritten(checkout: Checkout, build: ActiveBuildAttempt | null, death: Death): Promise<void> {
  const { git, branch } = checkout;
  const locks = await lockFiles(git, build ? build.branch : branch);
  const temporary = temporaryFiles(checkout, await readStatus(git));
  const left = [...locks.filter((path) => !death.isChangedSince(path)), ...temporary.filter(death.isWrittenByRun)];
  for (const path of left) rmSync(resolve(git.top, path), { force: true });
}

/** A file is replaced by renaming another, which has its name and a number. */
function temporaryFiles({ paths, userFiles }: Checkout, { entries }: Status): string[] {
  return entries
    .filter(isUntracked)
    .map(({ path }) => path)
    .filter((path) => /\.\d+$/.test(path) && isWithin(path.replace(/\.\d+$/, ''), [paths.plan, dirname(paths.guide)]))
    .filter((path) => !userFiles.hasCopyOf(path));
}

function deathOf(run: RunFolder, top: string, survivors: number): Death {
  const life = lastSignOfLife(run.pulse);
  // If no watchdog recorded the death, the processes that outlived the run may have been editing until now.
  const diedAt = survivors > 0 && !life?.isExact ? Date.now() : (life?.at ?? 0);
  const startedAt = readJournal(run.journal)[0]?.at ?? diedAt;
  return {
    isWrittenByRun: (path) => changedAt(resolve(top, path)) >= startedAt && changedAt(resolve(top, path)) <= diedAt,
    isChangedSince: (path) => changedAt(resolve(top, path)) > diedAt,
    // A file system that keeps no time of birth gives 0.
    existedThen: (path) => (statOf(resolve(top, path))?.birthtimeMs || Number.POSITIVE_INFINITY) <= diedAt,
  };
}

/** For a deleted file, the time at which its folder last changed. */
function changedAt(file: string): number {
  return statOf(file)?.ctimeMs ?? changedAt(dirname(file));
}
