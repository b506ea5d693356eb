// Finds how the specs differ from those that the plan was made from. The plan's record says which have changed. Their
// earlier text comes from a copy in the git folder or, in another clone, from history. A plan without a record is
// dated by its commits.

import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { type Project, repositoryOf } from '../../config/project.ts';
import { isSpecName, listSpecs } from '../../config/specs.ts';
import { isWithin, LAYOUT, specSpellings } from '../../formats/layout.ts';
import { readBlobs } from '../../git/blobs.ts';
import type { Git } from '../../git/git.ts';
import { filesAt, type PlanEdit, planEdits, versionsOf } from '../../git/plan-history.ts';
import type { ChangedSpec } from '../../kernel/events.ts';
import { normalizedSpec } from '../../plan/criteria.ts';
import { readKey } from '../../plan/fields.ts';
import { readHead } from '../../plan/head.ts';
import { lineContent, readLine } from '../../plan/lines.ts';
import { missingFrom } from '../../plan/pair.ts';
import type { Plan } from '../../plan/parse.ts';
import { type PlannedSpecs, plannedSpecsIn } from '../../plan/planned-specs.ts';
import { readSpecs } from '../../plan/references.ts';
import { statOf } from '../../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';

/** The text of each spec, by its path. */
export type SpecTexts = ReadonlyMap<string, string>;

export interface SpecChange extends ChangedSpec {
  /** The digest that the spec had when it was planned. */
  planned: string;
  /** `null` where this clone does not have that text. */
  before: string | null;
  /** Empty for a deleted spec. */
  after: string;
}

export function readSpecTexts(root: string): SpecTexts {
  return new Map(listSpecs(root).map((path) => [path, readIfPresent(join(root, path)) ?? '']));
}

/** The specs that were edited or deleted since they were planned. A new spec is no change, and nor is a moved one. */
export async function specChanges(
  project: Project,
  git: Git,
  plan: Plan,
  now: SpecTexts = readSpecTexts(project.root),
): Promise<SpecChange[]> {
  const { prefix } = repositoryOf(project);
  const record = plannedSpecsIn(plan);
  const dated: SpecTexts = record || plan.tasks.length === 0 ? new Map() : await specsByHistory(git, prefix, plan);
  const planned = record ?? digestsOf(dated);
  const current = digestsOf(planned.size > 0 ? now : new Map());
  const unplanned = [...current].filter(([path]) => !planned.has(path));
  const changes: SpecChange[] = [];
  for (const [was, digest] of planned) {
    const candidates = now.has(was) ? [current.get(was)] : unplanned.map(([, other]) => other);
    if (candidates.includes(digest)) continue;
    const moved = unplanned.find(([other]) => posix.basename(other) === posix.basename(was))?.[0];
    const path = now.has(was) ? was : (moved ?? was);
    const before =
      dated.get(was) ??
      readIfPresent(copyOf(project, digest)) ??
      (await versionsOf(git, prefix + was)).find((text) => specDigest(text) === digest) ??
      null;
    changes.push({
      path,
      change: now.has(path) ? 'edited' : 'deleted',
      planned: digest,
      before,
      after: now.get(path) ?? '',
    });
  }
  return changes;
}

/** Only the paths, for a view. */
export async function changedSpecs(project: Project, git: Git, plan: Plan): Promise<ChangedSpec[]> {
  return (await specChanges(project, git, plan)).map(({ path, change }) => ({ path, change }));
}

/** Keeps the texts that a planner has read, since they may be edited again before they are committed. */
export function keepPlannedTexts(project: Project, texts: SpecTexts): PlannedSpecs {
  const digests = digestsOf(texts);
  for (const [path, digest] of digests) writeWhole(copyOf(project, digest), texts.get(path) ?? '');
  return digests;
}

function copyOf(project: Project, digest: string): string {
  return join(repositoryOf(project).stateDir, 'planned', digest);
}

/** The same for two texts that differ only in their formatting. */
function specDigest(text: string): string {
  return createHash('sha256').update(normalizedSpec(text)).digest('hex').slice(0, 12);
}

function digestsOf(texts: SpecTexts): Map<string, string> {
  return new Map([...texts].map(([path, text]) => [path, specDigest(text)]));
}

/** Each spec as it was when a task that cites it was last added or, with no such task, when any task was. */
async function specsByHistory(git: Git, prefix: string, plan: Plan): Promise<SpecTexts> {
  const edits = await planEdits(git, prefix + plan.path);
  const latest = edits.find(addsTask) ?? edits.at(-1);
  if (!latest) return new Map();
  const lastCited = new Map(
    edits.toReversed().flatMap((edit) => specsCitedBy(edit).map((path) => [path, edit.commit])),
  );
  const atLatest = await filesAt(git, latest.commit, prefix + LAYOUT.specs);
  const cited = plan.tasks.flatMap(({ specs }) => specs.flatMap(({ path }) => specSpellings(path)));
  const paths = [...new Set([...atLatest.map((file) => file.slice(prefix.length)), ...cited])].filter(
    (path) => isWithin(path, [LAYOUT.specs]) && isSpecName(path) && path === posix.normalize(path),
  );
  const namesOf = (path: string) =>
    [lastCited.get(path) ?? latest.commit, latest.commit].map((commit) => `${commit}:${prefix}${path}`);
  const texts = await readBlobs(git, paths.flatMap(namesOf));
  return new Map(
    paths.flatMap((path) => {
      const text = namesOf(path)
        .map((name) => texts.get(name))
        .find(Boolean);
      // Git holds only the target of a link, and only the cipher of an encrypted file.
      return text && !text.includes('\0') && !statOf(join(git.top, prefix, path))?.isSymbolicLink()
        ? [[path, text]]
        : [];
    }),
  );
}

function addsTask({ added, removed }: PlanEdit): boolean {
  const headsIn = (lines: string[]) => lines.flatMap((line) => readHead(readLine(line)) ?? []);
  return missingFrom(headsIn(removed), headsIn(added), ({ title }) => title).some(({ mark }) => mark === 'open');
}

/** Every path that its new `spec:` lines may mean. */
function specsCitedBy({ added, removed }: PlanEdit): string[] {
  const citationsIn = (lines: string[]) =>
    lines.map((line) => readKey(lineContent(readLine(line)))).flatMap((key) => (key?.name === 'spec' ? key.value : []));
  return missingFrom(citationsIn(removed), citationsIn(added), String)
    .flatMap(readSpecs)
    .flatMap(({ path }) => specSpellings(path).map((one) => posix.normalize(one)));
}
