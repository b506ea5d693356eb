import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UserError } from '../errors.ts';
import { counted } from '../formats/wording.ts';
import { type Anchor, refOf, usersNewestCommit } from '../git/history.ts';
import { isUntracked, readStatus, type Status } from '../git/status.ts';
import { landedTaskIds } from '../git/task-commits.ts';
import { readJournal, replay } from '../journal/reader.ts';
import { listRuns, type RunFolder, runFolder } from '../journal/runs.ts';
import { type InFlight, untried } from '../kernel/checkpoint.ts';
import { type JournalEntry, note } from '../kernel/events.ts';
import { mergeBuilderEdits, withoutUnverifiedTicks } from '../plan/merge.ts';
import { parsePlan } from '../plan/parse.ts';
import { removeDrafts } from '../run/agents/draft.ts';
import { statOf } from '../system/file-contents.ts';
import { writeWhole } from '../system/files.ts';
import { endLeftoverProcesses } from '../system/processes/leftovers.ts';
import { lastSignOfLife } from '../system/watchdog.ts';
import { Checkout } from './checkout.ts';
import { recoverWorkers } from './recover-workers.ts';
import { idHistory, type Site } from './site.ts';

type Build = NonNullable<InFlight['build']>;

/** Tells the dead run's doings from the user's. Paths are absolute, or from the top. */
interface Death {
  isChangedSince(this: void, path: string): boolean;
  existedThen(path: string): boolean;
}

/** No file has this fingerprint, so one that is given it counts as partial work that the user has edited. */
const EDITED = 'edited since';

/** Leaves the checkout as an orderly stop would have, if the last run died. The caller holds the lock. */
export async function recover(site: Site): Promise<void> {
  const { checkpoint, repository } = site;
  const last = listRuns(repository.stateDir).at(-1);
  const crashed = last && !replay(last.journal).stop ? last : null;
  const survivors = crashed ? await endLeftoverProcesses(crashed.id) : 0;
  if (survivors > 0)
    note(site.journal, `Ended ${counted(survivors, 'process', 'processes')} that the last run left behind.`);
  await recoverWorkers(site);
  const { inFlight } = checkpoint.data;
  const run = inFlight ? runFolder(repository.stateDir, inFlight.runId) : crashed;
  if (run) {
    const death = deathOf(run, repository.top, survivors);
    await removeHalfWritten(site, inFlight?.build ?? null, death);
    if (inFlight) {
      const hasLanded = await recoverTree(site, inFlight.build, readJournal(run.journal), death);
      if (!hasLanded) recoverPlan(site, run, inFlight, death.isChangedSince(site.places.plan));
      checkpoint.data.inFlight = null;
      checkpoint.save();
    }
  }
  removeDrafts(site.setup.root);
}

function deathOf(run: RunFolder, top: string, survivors: number): Death {
  const life = lastSignOfLife(run.pulse);
  // Survivors of an unrecorded death may have been editing until now.
  const diedAt = survivors > 0 && !life?.isExact ? Date.now() : (life?.at ?? 0);
  return {
    isChangedSince: (path) => changedAt(resolve(top, path)) > diedAt,
    // A file system that keeps no time of birth gives 0.
    existedThen: (path) => (statOf(resolve(top, path))?.birthtimeMs || Number.POSITIVE_INFINITY) <= diedAt,
  };
}

/** Returns whether the attempt had in fact landed. */
async function recoverTree(site: Site, build: Build | null, journal: JournalEntry[], death: Death): Promise<boolean> {
  const { git, checkpoint, userFiles, repository } = site;
  const status = await readStatus(git);
  const theirs = new Set(status.entries.map(({ path }) => path).filter(death.isChangedSince));
  for (const path of theirs) if (userFiles.isProtected(path)) userFiles.trust(path);
  const attempt = journal.slice(journal.findLastIndex(({ type }) => type === 'attempt-started'));
  const leftByRun = { ...status, entries: status.entries.filter(({ path }) => !theirs.has(path)) };
  if (!build || (await isOnBranch(site, build, attempt))) {
    if (build) await finishLanding(site, status, leftByRun);
    userFiles.audit();
    return build !== null;
  }

  const checkout = new Checkout(site, await anchorAfterDeath(site, build, status, death));
  // Once the work is staged or committed, whatever is untracked came from the checks.
  const isWorkInIndex = status.head !== checkout.base || leftByRun.entries.some(({ staged }) => staged);
  if (isWorkInIndex && attempt.some(({ type }) => type === 'check-started')) checkout.noteCheckOutput(leftByRun);
  const wasAgents = (path: string) =>
    Object.hasOwn(checkpoint.data.underway?.work ?? {}, path) ||
    (death.existedThen(path) && !userFiles.hasCopyOf(path));
  const work = Object.entries(await checkout.setAside())
    .filter(([path]) => !theirs.has(path) || wasAgents(path))
    .map(([path, fingerprint]) => [path, theirs.has(path) ? EDITED : fingerprint]);
  const underway = checkpoint.data.underway ?? untried(build.taskId);
  checkpoint.data.underway = { ...underway, work: Object.fromEntries(work) };
  site.landed = await landedTaskIds(git, repository.prefix);
  note(site.journal, `The last run was cut off during ${build.taskId}.`);
  return false;
}

/** Clears away what the checks and hooks wrote, which would pass for the user's changes. */
async function finishLanding(site: Site, { head, branch, entries }: Status, leftByRun: Status): Promise<void> {
  site.checkpoint.data.underway = null;
  if (head === null || entries.some(({ staged }) => staged)) return;
  const checkout = new Checkout(site, { base: head, branch });
  const rewritten = checkout.noteCheckOutput(leftByRun);
  // Taking out ends by calling every new file a check's output, the user's too.
  const { checkOutput } = site.checkpoint.data;
  const ref = await checkout.takeOut(rewritten, 'check-output');
  site.checkpoint.data.checkOutput = checkOutput;
  if (ref)
    note(site.journal, `Undid what changed while the last checks ran. To get it back: git cherry-pick -n ${ref}`);
}

/** Whether the tree that passed the gates is a commit on the branch. */
async function isOnBranch({ git }: Site, build: Build, attempt: JournalEntry[]): Promise<boolean> {
  const verified = attempt.findLast((entry) => entry.type === 'verified');
  if (verified?.taskId !== build.taskId) return false;
  const trees = await git.query(['log', '--format=%T', `${build.base}..${refOf(build)}`, '--']);
  return trees?.split('\n').includes(verified.tree) ?? false;
}

/** What the user has done with git since stands. */
async function anchorAfterDeath({ git }: Site, build: Build, { head, branch }: Status, death: Death): Promise<Anchor> {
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

function recoverPlan(site: Site, run: RunFolder, { plan, build }: InFlight, isUserEdited: boolean): void {
  const file = site.run.planFile();
  const left = file.read();
  const before = parsePlan(plan);
  let trusted = before;
  if (left !== null && isUserEdited) trusted = withoutUnverifiedTicks(parsePlan(left), before);
  else if (build) {
    const merged = mergeBuilderEdits(before, left && site.setup.redact(left), build.taskId, idHistory(site));
    for (const sentence of merged.putBack) note(site.journal, sentence);
    trusted = merged.plan;
  } else if (left !== null && left !== plan) {
    const kept = join(run.path, 'unfinished-plan.md');
    writeWhole(kept, site.setup.redact(left));
    note(site.journal, `The last run was cut off during a pass. Its text is kept at ${kept}`);
  }
  file.write(trusted.text);
}

/** Lock files, which stop every later git, and the file through which the plan was being replaced. */
async function removeHalfWritten({ git, places, userFiles }: Site, build: Build | null, death: Death): Promise<void> {
  const branch = build ? refOf(build) : await git.query(['symbolic-ref', '--quiet', 'HEAD']);
  const names = ['index', 'HEAD', 'ORIG_HEAD', 'reftable/tables.list', ...(branch ? [branch] : [])];
  const locks = await git.run(['rev-parse', ...names.flatMap((name) => ['--git-path', `${name}.lock`])]);
  const halfPlans = (build ? (await readStatus(git)).entries : [])
    .filter(isUntracked)
    .map(({ path }) => path)
    .filter((path) => /^(.*)\.\d+$/.exec(path)?.[1] === places.plan && !userFiles.hasCopyOf(path));
  for (const path of [...locks.split('\n'), ...halfPlans]) {
    if (!death.isChangedSince(path)) rmSync(resolve(git.top, path), { force: true });
  }
}

/** A deletion leaves its time on the folder. */
function changedAt(file: string): number {
  return statOf(file)?.ctimeMs ?? changedAt(dirname(file));
}
