import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { mergeProposal } from '../../documents/plan/merge.ts';
import { type Plan, parsePlan } from '../../documents/plan/parse.ts';
import { counted } from '../../documents/wording.ts';
import { UserError } from '../../errors.ts';
import { Checkout } from '../../git/checkout.ts';
import { statOf } from '../../git/copies.ts';
import { type Anchor, landedTaskIds, refOf, usersNewestCommit } from '../../git/history.ts';
import { readStatus, type Status } from '../../git/status.ts';
import { readJournal, replay } from '../../journal/reader.ts';
import { listRuns, runFolder } from '../../journal/runs.ts';
import type { InFlight } from '../../kernel/checkpoint.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { endSurvivors, lastSignOfLife } from '../../system/watchdog.ts';
import { removeDrafts } from '../draft.ts';
import { withoutUnverifiedTicks } from '../unverified-ticks.ts';
import { highestUsedId, type Site } from './site.ts';

type Build = NonNullable<InFlight['build']>;

/** Leaves the checkout as an orderly stop would have, if the last run died. The caller holds the lock. */
export async function recover(site: Site): Promise<void> {
  const { checkpoint, repository } = site;
  const last = listRuns(repository.stateDir).at(-1);
  const survivors = last && !replay(last.journal).stop ? await endSurvivors(last.id) : 0;
  if (survivors > 0) note(site, `Ended ${counted(survivors, 'process', 'processes')} that the last run left behind.`);
  const { inFlight } = checkpoint.data;
  if (inFlight) {
    const run = runFolder(repository.stateDir, inFlight.runId);
    const life = lastSignOfLife(run.pulse);
    // Survivors of an unrecorded death may have been editing until now.
    const diedAt = survivors > 0 && !life?.isExact ? Date.now() : (life?.at ?? 0);
    const isSinceDeath = (path: string) => changedAt(resolve(repository.top, path)) > diedAt;
    await removeGitLocks(site, inFlight.build, isSinceDeath);
    const hasLanded = await recoverTree(site, inFlight.build, readJournal(run.journal), isSinceDeath);
    if (!hasLanded) recoverPlan(site, inFlight, isSinceDeath(site.places.plan));
    checkpoint.data.inFlight = null;
    checkpoint.save();
  }
  removeDrafts(site.setup.root);
}

/** Returns whether the attempt had in fact landed. */
async function recoverTree(
  site: Site,
  build: Build | null,
  journal: JournalEntry[],
  isSinceDeath: (path: string) => boolean,
): Promise<boolean> {
  const { git, checkpoint, userFiles, repository } = site;
  const status = await readStatus(git);
  const theirs = new Set(status.entries.map(({ path }) => path).filter(isSinceDeath));
  for (const path of theirs) if (userFiles.isProtected(path)) userFiles.trust(path);
  const attempt = journal.slice(journal.findLastIndex(({ type }) => type === 'attempt-started'));
  if (!build || (await isOnBranch(site, build, attempt))) {
    userFiles.audit();
    if (build) checkpoint.data.underway = null;
    return build !== null;
  }

  const checkout = new Checkout(site, await anchorAfterDeath(site, build, status, isSinceDeath));
  if (attempt.some(({ type }) => type === 'check-started') && status.entries.some(({ staged }) => staged)) {
    checkout.noteCheckOutput({ ...status, entries: status.entries.filter(({ path }) => !theirs.has(path)) });
  }
  const work = Object.entries(await checkout.setAside()).filter(([path]) => !theirs.has(path));
  const underway = checkpoint.data.underway ?? {
    taskId: build.taskId,
    attempts: 0,
    idleAttempts: 0,
    lastFailure: null,
  };
  checkpoint.data.underway = { ...underway, work: Object.fromEntries(work) };
  site.landed = await landedTaskIds(git, repository.prefix);
  note(site, `The last run was cut off during ${build.taskId}.`);
  return false;
}

/** Whether the tree that passed the gates is a commit on the branch. */
async function isOnBranch({ git }: Site, build: Build, attempt: JournalEntry[]): Promise<boolean> {
  const verified = attempt.findLast((entry) => entry.type === 'verified');
  if (verified?.taskId !== build.taskId) return false;
  const trees = await git.query(['log', '--no-show-signature', '--format=%T', `${build.base}..${refOf(build)}`, '--']);
  return trees?.split('\n').includes(verified.tree) ?? false;
}

/** What the user has done with git since stands. */
async function anchorAfterDeath(
  { git }: Site,
  build: Build,
  { head, branch }: Status,
  isSinceDeath: (path: string) => boolean,
): Promise<Anchor> {
  if (head === null || branch === build.branch || !isSinceDeath(join(git.gitDir, 'HEAD'))) {
    return { branch: build.branch, base: (await usersNewestCommit(git, build)) ?? build.base };
  }
  const tip = build.branch && (await git.query(['rev-parse', '--verify', '--quiet', refOf(build)]));
  if (!tip || tip === build.base) return { base: head, branch };
  throw new UserError(
    `A run was cut off on the branch ${build.branch}, and may have left an unverified commit there.`,
    `Switch to ${build.branch} and run vralphy build, which clears that up.`,
  );
}

function recoverPlan(site: Site, { plan, build }: InFlight, isUserEdited: boolean): void {
  const file = site.run.planFile();
  const left = file.read();
  const before = parsePlan(plan);
  let trusted: Plan;
  if (left !== null && isUserEdited) trusted = withoutUnverifiedTicks(parsePlan(left), before);
  else {
    const rules = build ? { kind: 'build' as const, taskId: build.taskId } : { kind: 'plan' as const };
    const ids = { highestUsed: highestUsedId(site), isLanded: (id: string) => site.landed.has(id) };
    const merged = mergeProposal(before, left && site.setup.redact(left), rules, ids);
    for (const sentence of merged.putBack) note(site, sentence);
    trusted = merged.problems.length > 0 ? before : merged.plan;
  }
  if (trusted.text !== left) file.write(trusted.text);
}

/** A git that lost power leaves its lock files, and no later git will work until they are gone. */
async function removeGitLocks(
  { git }: Site,
  build: Build | null,
  isSinceDeath: (path: string) => boolean,
): Promise<void> {
  const names = ['index', 'HEAD', ...(build ? [refOf(build)] : [])];
  const paths = await git.run(['rev-parse', ...names.flatMap((name) => ['--git-path', `${name}.lock`])]);
  for (const path of paths.split('\n')) {
    const file = resolve(git.top, path);
    if (statOf(file) && !isSinceDeath(file)) rmSync(file);
  }
}

/** A deletion leaves its time on the folder. */
function changedAt(file: string): number {
  return statOf(file)?.ctimeMs ?? changedAt(dirname(file));
}

function note({ journal }: Site, text: string): void {
  journal.record({ type: 'notice', level: 'note', text });
}
