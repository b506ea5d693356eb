// Invariant: a new database, dump, binary, log, build output or very large file is part of a task's work only if the
// task needs it or the agent insists. Any other is never staged, so no commit or ref holds it.
//
// An agent insists by staging the file by itself, since `git add -A` is only a habit. Once a brief has said that the
// checks failed without the file, any staging counts, and so does claiming the task again with no other change.

import { basename } from 'node:path';
import { groupBy } from '../formats/group-by.ts';
import { listed } from '../formats/wording.ts';
import type { StatusEntry } from '../git/status.ts';
import type { Finding } from '../kernel/check.ts';
import { type Journal, note, warn } from '../kernel/events.ts';
import { parsePlan } from '../plan/parse.ts';
import { fingerprint } from '../system/file-contents.ts';
import { type Artifact, describeArtifact, type NewFiles } from './artifact-kinds.ts';
import { judgeArtifacts } from './artifact-need.ts';
import type { Checkpoint } from './checkpoint.ts';
import type { CheckoutPaths } from './paths.ts';

/** Keeps a task's leftovers out of its work, and tells the reviewer of the artifacts that are in doubt. */
export class Artifacts {
  readonly #paths: CheckoutPaths;
  readonly #checkpoint: Checkpoint;
  readonly #journal: Journal;
  readonly #isReviewed: boolean;
  /** What has been settled for the task in progress. Staging erases the signs by which an agent insisted. */
  #settled = { taskId: '', insisted: new Set<string>(), leftOut: new Set<string>() };
  #doubtful: Artifact[] = [];

  constructor(paths: CheckoutPaths, checkpoint: Checkpoint, journal: Journal, { isReviewed }: { isReviewed: boolean }) {
    this.#paths = paths;
    this.#checkpoint = checkpoint;
    this.#journal = journal;
    this.#isReviewed = isReviewed;
  }

  /** The artifacts in what was last staged that a reviewer has to decide on. */
  get findings(): Finding[] {
    return summarize(this.#doubtful).map(({ path, what }) => ({
      path: path.startsWith(this.#paths.prefix) ? path.slice(this.#paths.prefix.length) : `/${path}`,
      text: `would be committed (${what})`,
    }));
  }

  withoutLeftovers(files: readonly StatusEntry[], status: NewFiles): StatusEntry[] {
    return without(this.#judge(files, status).leftovers, files);
  }

  /** As `withoutLeftovers`, for work that is about to be staged. It names what stays out. */
  toStage(files: readonly StatusEntry[], status: NewFiles): StatusEntry[] {
    const { leftovers, doubtful } = this.#judge(files, status);
    const { leftOut } = this.#current;
    const unnamed = leftovers.filter(({ path }) => !leftOut.has(path));
    // An image may be needed in a way that cannot be seen here, so that is a warning, which the report repeats.
    const say = unnamed.some(({ kind }) => kind === 'binary file' || kind === 'large file') ? warn : note;
    if (unnamed.length > 0) say(this.#journal, `${leftOutNote(unnamed)} They stay in ${this.#paths.top}`);
    for (const { path } of unnamed) leftOut.add(path);
    this.#doubtful = doubtful;
    return without(leftovers, files);
  }

  /** Whether the agent left this file behind, and may yet insist on it. */
  isLeftOut(path: string): boolean {
    return this.#current.leftOut.has(path);
  }

  /** The user's git hooks may add files to a commit, and would add them again if they were taken out. */
  afterCommit(paths: readonly string[]): void {
    for (const path of paths) this.#current.insisted.add(path);
    this.#current.leftOut.clear();
  }

  get #current() {
    const taskId = this.#checkpoint.data.underway?.taskId ?? '';
    if (this.#settled.taskId !== taskId) this.#settled = { taskId, insisted: new Set(), leftOut: new Set() };
    return this.#settled;
  }

  #judge(files: readonly StatusEntry[], status: NewFiles): { leftovers: Artifact[]; doubtful: Artifact[] } {
    const { top } = this.#paths;
    const artifacts = judgeArtifacts({ top, files, status, task: () => this.#taskText() });
    const unneeded = artifacts.filter(({ need }) => need === 'leftover');
    const { insisted } = this.#current;
    if (unneeded.length > 0) for (const path of this.#insistedAmong(unneeded, files)) insisted.add(path);
    return {
      leftovers: unneeded.filter(({ path }) => !insisted.has(path)),
      doubtful: artifacts.filter(({ path, need }) => (need === 'leftover' ? insisted.has(path) : need === 'doubtful')),
    };
  }

  #insistedAmong(unneeded: readonly Artifact[], files: readonly StatusEntry[]): string[] {
    const { top } = this.#paths;
    const { inFlight, underway } = this.#checkpoint.data;
    const { lastFailure, work = {} } = underway ?? {};
    const failure = lastFailure?.fault === 'check' ? lastFailure.detail : '';
    const rest = without(unneeded, files);
    const staged = new Set(files.filter((file) => file.staged).map(({ path }) => path));
    // With no reviewer, only failing checks can show that a file is needed.
    const isSingledOut = this.#isReviewed && rest.length > 0 && !rest.some((file) => file.staged);
    const isRestAsBefore = failure !== '' && rest.every(({ path }) => work[path] === fingerprint(top, path));
    return unneeded
      .filter(({ path, folder }) => {
        const name = basename(folder ?? path);
        // It was part of the work when the last attempt ended, which may have been in another run.
        if (Object.hasOwn(work, path)) return this.#isReviewed || !inFlight;
        if (staged.has(path)) return isSingledOut || failure.includes(name);
        // The brief lists every file that the checks did not see, so a second mention is the check's own.
        return isRestAsBefore && failure.split(name).length > 2;
      })
      .map(({ path }) => path);
  }

  /** Without its `check:` lines, which name what a program writes as often as what it reads. */
  #taskText(): string {
    const { inFlight } = this.#checkpoint.data;
    const task =
      inFlight?.build &&
      parsePlan(inFlight.plan, this.#paths.planName).tasks.find(({ id }) => id === inFlight.build?.taskId);
    return task?.source.replace(/^\W*check\W*:.*/gim, '') ?? '';
  }
}

export function without<File extends { path: string }>(artifacts: readonly Artifact[], files: readonly File[]): File[] {
  const paths = new Set(artifacts.map(({ path }) => path));
  return files.filter(({ path }) => !paths.has(path));
}

export function leftOutNote(leftovers: readonly Artifact[]): string {
  return `Left out, as the work does not seem to need them: ${listed(summarize(leftovers).map(({ path, what }) => `${path} (${what})`))}.`;
}

/** A folder of build output is one item. */
function summarize(artifacts: readonly Artifact[]): { path: string; what: string }[] {
  const groups = groupBy(artifacts, ({ path, folder }) => (folder ? `${folder}/` : path));
  return [...groups].map(([path, group]) => {
    const bytes = group.reduce((sum, one) => sum + one.bytes, 0);
    return { path, what: describeArtifact({ kind: group[0]?.kind ?? 'build output', bytes }) };
  });
}
