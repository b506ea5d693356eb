import { LAYOUT } from '../../formats/layout.ts';
import { isManifest } from '../../formats/manifests.ts';
import { readBlobs } from '../../git/blobs.ts';
import { filesChangedBy, type TaskCommit, taskCommits } from '../../git/task-commits.ts';
import type { TaskStory } from '../../journal/history.ts';
import { costOf } from '../../kernel/state.ts';
import type { Proof } from '../../plan/trailers.ts';
import type { LandedTask, Report } from './model.ts';
import { linesOnlyIn, risksOf } from './risks.ts';
import type { Sources } from './trace.ts';

interface Landings extends Pick<Report, 'tasks' | 'dropped'> {
  guide: Report['changes']['guide'];
  /** How many of the dropped tasks had no check. */
  droppedUnchecked: number;
}

/** The run's landed tasks, as git has them now. Those that have been `merged` from a loop are looked for `here`. */
export async function readLandings(
  stories: readonly TaskStory[],
  { git, prefix, commits }: Sources,
  { here, merged }: { here: readonly TaskCommit[]; merged: readonly string[] },
): Promise<Landings> {
  const intact = new Map(here.map((one) => [one.commit, one]));
  const moved = stories.flatMap(({ landed }) => (landed && !intact.has(landed.commit) ? landed.commit : []));
  const originals = moved.length > 0 ? await taskCommits(git, prefix, ['--no-walk', '--ignore-missing', ...moved]) : [];
  const all = stories.flatMap(({ landed, ...story }) => {
    if (!landed) return [];
    const was = originals.find(({ commit }) => commit === landed.commit);
    const built = intact.get(landed.commit) ?? rewriteOf(story.id, was, commits);
    const isMerged = merged.some((commit) => commit === landed.commit || commit === built?.commit);
    // A merge keeps the subject, but may give the task another id.
    const copies = isMerged ? here.filter(({ subject }) => subject === was?.subject) : [];
    const inGit = copies.find(({ taskId }) => taskId === story.id || copies.length === 1) ?? built;
    return { story: { ...story, landed }, inGit, commit: inGit?.commit ?? landed.commit };
  });
  const standing = all.filter(({ inGit }) => !inGit?.isReverted);
  const dropped = all.filter(({ inGit }) => inGit?.isReverted).map(({ story }) => story);
  const files = await filesChangedBy(git, [...new Set(standing.map(({ commit }) => commit))], {
    prefix,
    without: LAYOUT.plan,
  });
  const toRead = [...files.values()].flat().filter(({ path }) => path === LAYOUT.guide || isManifest(path));
  const texts = await readBlobs(
    git,
    toRead.flatMap(({ before, after }) => [before, after]),
  );

  const tasks = standing.map(({ story, inGit, commit }): LandedTask => {
    const { id, title, attempts, agent, spent, checks, review, said, logs } = story;
    const { added, removed, testsAdded } = story.landed;
    const proof = inGit?.proof ?? proofIn(story);
    return {
      id,
      title,
      commit,
      isOnBranch: inGit !== undefined,
      added,
      removed,
      testsAdded,
      attempts,
      agent,
      durationMs: story.ms,
      costUsd: costOf(spent),
      spent,
      proof,
      checks,
      review,
      said,
      logs,
      ...risksOf(story, proof, files.get(commit) ?? [], texts),
    };
  });
  const guide = tasks.flatMap(({ id, commit }) => {
    const file = files.get(commit)?.find(({ path }) => path === LAYOUT.guide);
    if (!file) return [];
    const [before, after] = [texts.get(file.before), texts.get(file.after)];
    return { taskId: id, added: linesOnlyIn(after, before), removed: linesOnlyIn(before, after) };
  });
  return {
    tasks,
    guide,
    dropped: dropped.map(({ id, title }) => ({ id, title })),
    droppedUnchecked: dropped.filter(({ landed }) => !landed.checked).length,
  };
}

/** Another plan or branch may have used the id. A rebase or a rewording keeps the date, and a squash the subject. */
function rewriteOf(id: string, was: TaskCommit | undefined, commits: readonly TaskCommit[]): TaskCommit | undefined {
  const alike = commits.filter(({ taskId }) => taskId === id);
  const twin = alike.find(({ authoredAt }) => authoredAt === was?.authoredAt);
  return twin ?? alike.find(({ message }) => (was ? message.includes(was.subject) : alike.length === 1));
}

function proofIn({ landed, failedBefore }: TaskStory): Proof {
  if (!landed?.checked) return 'unchecked';
  return failedBefore === null ? 'general' : failedBefore ? 'own-check' : 'passed-before';
}
