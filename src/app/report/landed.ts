import { LAYOUT } from '../../documents/layout.ts';
import { isManifest } from '../../documents/manifests.ts';
import type { Proof } from '../../documents/trailers.ts';
import { filesOf, readBlobs } from '../../git/evidence.ts';
import { costOf } from '../../kernel/state.ts';
import type { LandedTask, Report } from './model.ts';
import { linesOnlyIn, risksOf } from './risks.ts';
import type { TaskStory } from './story.ts';
import type { Sources } from './trace.ts';

interface Landings extends Pick<Report, 'tasks' | 'dropped'> {
  guide: Report['changes']['guide'];
  /** How many of the dropped tasks had no check. */
  droppedUnchecked: number;
}

/** The run's landed tasks, as git has them now: a rebase gives one a new commit, and a revert drops it. */
export async function readLandings(
  stories: readonly TaskStory[],
  { git, prefix, commits }: Sources,
): Promise<Landings> {
  const byCommit = new Map(commits.map((one) => [one.commit, one]));
  const byTask = new Map(commits.toReversed().map((one) => [one.taskId, one]));
  const all = stories.flatMap(({ landed, ...story }) => {
    if (!landed) return [];
    const inGit = byCommit.get(landed.commit) ?? byTask.get(story.id);
    return { story: { ...story, landed }, inGit, commit: inGit?.commit ?? landed.commit };
  });
  const standing = all.filter(({ inGit }) => !inGit?.isReverted);
  const dropped = all.filter(({ inGit }) => inGit?.isReverted).map(({ story }) => story);
  const files = await filesOf(git, [...new Set(standing.map(({ commit }) => commit))], {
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

function proofIn({ landed, failedBefore }: TaskStory): Proof {
  if (!landed?.checked) return 'unchecked';
  return failedBefore === null ? 'general' : failedBefore ? 'own-check' : 'passed-before';
}
