// The journal says which commit each task landed as, but the user may since have rebased, squashed, merged or
// reverted it. This file finds each of those commits as git has it now, and reads what it changed.

import { LAYOUT } from '../../formats/layout.ts';
import { isManifest } from '../../formats/manifests.ts';
import { linesOnlyIn } from '../../formats/text.ts';
import { readBlobs } from '../../git/blobs.ts';
import { filesChangedBy, type TaskCommit, type TouchedFile, taskCommits } from '../../git/task-commits.ts';
import type { Entry } from '../../kernel/events.ts';
import { costOf } from '../../kernel/state.ts';
import type { Proof } from '../../plan/trailers.ts';
import type { LandedTask, Report } from './model.ts';
import { type BlobTexts, risksOf } from './risks.ts';
import type { TaskHistory } from './task-history.ts';
import type { Sources } from './trace.ts';

interface Landings {
  tasks: LandedTask[];
  /** The landings that have been reverted since. */
  dropped: Entry<'landed'>[];
  guide: Report['changes']['guide'];
}

/** The user's own checkout, which is not where a loop's run was built. */
interface UserCheckout {
  /** The task commits on its branch. */
  here: readonly TaskCommit[];
  /** The commits of the run's loop that have been merged into it. */
  merged: readonly string[];
}

interface Landing {
  task: TaskHistory;
  entry: Entry<'landed'>;
  /** Its commit as git has it now, or `undefined` where the branch has no such commit. */
  current: TaskCommit | undefined;
  /** The id of that commit, or else the id that the journal has. */
  commit: string;
}

export async function readLandings(
  tasks: readonly TaskHistory[],
  built: Sources,
  checkout: UserCheckout,
): Promise<Landings> {
  const { git, prefix } = built;
  const landings = await findCommits(tasks, built, checkout);
  const kept = landings.filter(({ current }) => !current?.isReverted);
  const commits = [...new Set(kept.map(({ commit }) => commit))];
  const filesByCommit = await filesChangedBy(git, commits, { prefix, without: built.plan.path });
  const filesOf = ({ commit }: Landing) => filesByCommit.get(commit) ?? [];
  const blobs = kept
    .flatMap(filesOf)
    .filter(({ path }) => path === LAYOUT.guide || isManifest(path))
    .flatMap(({ before, after }) => [before, after]);
  const texts = await readBlobs(git, blobs);
  return {
    tasks: kept.map((landing) => landedTask(landing, filesOf(landing), texts)),
    dropped: landings.filter(({ current }) => current?.isReverted).map(({ entry }) => entry),
    guide: kept.flatMap((landing) => guideChange(landing.task.id, filesOf(landing), texts) ?? []),
  };
}

async function findCommits(
  tasks: readonly TaskHistory[],
  { git, commits, ...scope }: Sources,
  { here, merged }: UserCheckout,
): Promise<Landing[]> {
  const unchanged = new Map(here.map((one) => [one.commit, one]));
  const missing = tasks.flatMap(({ landed }) => (landed && !unchanged.has(landed.commit) ? landed.commit : []));
  // A commit that is no longer on the branch can usually still be read, and says what to look for.
  const originals =
    missing.length > 0 ? await taskCommits(git, scope, ['--no-walk', '--ignore-missing', ...missing]) : [];
  return tasks.flatMap((task) => {
    const entry = task.landed;
    if (!entry) return [];
    const original = originals.find(({ commit }) => commit === entry.commit);
    const whereBuilt = unchanged.get(entry.commit) ?? findRewritten(task.id, original, commits);
    const wasMerged = merged.some((commit) => commit === entry.commit || commit === whereBuilt?.commit);
    const current = (wasMerged ? findMerged(task.id, original, here) : undefined) ?? whereBuilt;
    return { task, entry, current, commit: current?.commit ?? entry.commit };
  });
}

/**
 * The task's id is not enough, since another plan or branch may have used it too. A rebase or a rewording keeps the
 * author date, and a squash keeps the subject somewhere in its message.
 */
function findRewritten(id: string, original: TaskCommit | undefined, commits: readonly TaskCommit[]) {
  const candidates = commits.filter(({ taskId }) => taskId === id);
  if (!original) return candidates.length === 1 ? candidates[0] : undefined;
  return (
    candidates.find(({ authoredAt }) => authoredAt === original.authoredAt) ??
    candidates.find(({ message }) => message.includes(original.subject))
  );
}

/** A merge keeps the subject, but may give the task another id. */
function findMerged(id: string, original: TaskCommit | undefined, commits: readonly TaskCommit[]) {
  const candidates = commits.filter(({ subject }) => subject === original?.subject);
  return candidates.length === 1 ? candidates[0] : candidates.find(({ taskId }) => taskId === id);
}

function landedTask({ task, entry, current, commit }: Landing, files: TouchedFile[], texts: BlobTexts): LandedTask {
  const { id, title, attempts, agent, spent, said, logs, last } = task;
  const proof = current?.proof ?? proofInJournal(task);
  return {
    id,
    title,
    ...(entry.task.group && { group: entry.task.group }),
    commit,
    isOnBranch: current !== undefined,
    added: entry.added,
    removed: entry.removed,
    testsAdded: last.testsAdded,
    attempts,
    agent,
    durationMs: task.ms,
    costUsd: costOf(spent),
    spent,
    proof,
    checks: last.checks.map(({ name, status, log }) => ({ name, status, log })),
    challenge: last.challenge,
    review: last.review,
    said,
    notes: last.notes,
    merged: entry.merged ?? [],
    logs,
    ...risksOf(task, proof, files, texts),
  };
}

function proofInJournal({ landed, last, failedBefore }: TaskHistory): Proof {
  if (last.challenge?.verdict === 'tested') return 'challenged';
  if (!landed?.checked) return 'unchecked';
  if (failedBefore === null) return 'general';
  return failedBefore ? 'own-check' : 'passed-before';
}

function guideChange(taskId: string, files: readonly TouchedFile[], texts: BlobTexts) {
  const guide = files.find(({ path }) => path === LAYOUT.guide);
  if (!guide) return null;
  const [before, after] = [texts.get(guide.before), texts.get(guide.after)];
  return { taskId, added: linesOnlyIn(after, before), removed: linesOnlyIn(before, after) };
}
