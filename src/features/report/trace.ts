import { join, posix } from 'node:path';
import { type Project, repositoryOf } from '../../config/project.ts';
import { listSpecs } from '../../config/specs.ts';
import { groupBy } from '../../formats/group-by.ts';
import { LAYOUT, specSpellings } from '../../formats/layout.ts';
import { readBlobs } from '../../git/blobs.ts';
import { Git } from '../../git/git.ts';
import { type TaskCommit, taskCommits } from '../../git/task-commits.ts';
import type { Plan, Task } from '../../plan/parse.ts';
import type { SpecReference } from '../../plan/references.ts';
import type { Environment } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';
import { type Clause, readCriteria } from './criteria.ts';
import type { CriterionStatus, CriterionTrace, Evidence, SpecTrace } from './model.ts';

export interface Sources {
  git: Git;
  root: string;
  prefix: string;
  plan: Plan;
  /** Newest first. */
  commits: readonly TaskCommit[];
}

/** One task's mention of one spec. */
interface Citation extends SpecReference, Omit<Evidence, 'isOutdated'> {
  /** The spec's clauses when the task landed, by id. */
  asItWas?: Map<string | null, Clause>;
}

export async function readSources(project: Project, env: Environment): Promise<Sources> {
  const repository = repositoryOf(project);
  const git = new Git(repository, env);
  const { prefix } = repository;
  const plan = verifiedPlan(project, { mayBeAbsent: true });
  return { git, root: project.root, prefix, plan, commits: await taskCommits(git, prefix) };
}

export async function readSpecTraces(project: Project, env: Environment): Promise<SpecTrace[]> {
  return traceSpecs(await readSources(project, env));
}

/** Every criterion of every spec as it is now, with the tasks and commits that stand behind it. */
export async function traceSpecs(sources: Sources): Promise<SpecTrace[]> {
  const { git, root, prefix } = sources;
  const paths = listSpecs(root);
  const bySpec = new Map(paths.map((path): [string, Citation[]] => [path, []]));
  const landed: { citation: Citation; names: string[] }[] = [];
  for (const citation of citationsIn(sources)) {
    const path =
      specSpellings(citation.path)
        .map((one) => posix.normalize(one))
        .find((one) => bySpec.has(one)) ?? movedTo(citation.path, paths);
    if (!path) continue;
    bySpec.get(path)?.push(citation);
    const names = [path, citation.path].map((one) => `${citation.commit}:${prefix}${one}`);
    if (citation.commit) landed.push({ citation, names: citation.path.startsWith('.') ? names.slice(0, 1) : names });
  }
  const texts = await readBlobs(
    git,
    landed.flatMap(({ names }) => names),
  );
  const versions = new Map<string, Map<string | null, Clause>>();
  const clausesById = (text: string) => {
    const clauses = versions.get(text) ?? new Map(readCriteria(text).map((clause) => [clause.id, clause]));
    versions.set(text, clauses);
    return clauses;
  };
  for (const { citation, names } of landed) {
    const text = names.map((name) => texts.get(name)).find((one) => one !== undefined);
    if (text !== undefined) citation.asItWas = clausesById(text);
  }
  return [...bySpec].map(([path, citations]) => {
    const clauses = [...clausesById(readIfPresent(join(root, path)) ?? '').values()];
    const mentions = citations.flatMap((citation) =>
      [...new Set(citation.criteria.map((name) => name.toLowerCase()))].map((name) => ({ ...citation, name })),
    );
    const naming = groupBy(mentions, ({ name }) => name);
    const ids = new Set(clauses.map(({ id }) => id?.toLowerCase()));
    const vague = citations.filter(
      ({ criteria }) => criteria.length === 0 || criteria.some((name) => !ids.has(name.toLowerCase())),
    );
    const trace = (clause: Clause) =>
      traceOf(clause, naming.get(clause.id?.toLowerCase() ?? '') ?? [], vague, clauses.length === 1);
    return { path, criteria: clauses.map(trace) };
  });
}

function citationsIn({ plan, commits }: Sources): Citation[] {
  const inPlan = new Map(plan.tasks.map((task) => [task.id, task]));
  const standing = commits.filter(({ isReverted }) => !isReverted).reverse();
  const landedIds = new Set<string | null>(standing.map(({ taskId }) => taskId));
  const fromGit = standing.flatMap(({ taskId, commit, proof, specs }) => {
    const task = inPlan.get(taskId);
    const facts = { taskId, state: 'landed' as const, commit, proof, checks: task?.checks ?? [] };
    // A citation that was written after the commit was not what its check was for.
    const isLoose = specs.length === 0;
    return (isLoose ? (task?.specs ?? []) : specs).map((spec) => ({ ...spec, ...facts, isLoose }));
  });
  const fromPlan = plan.tasks
    .filter(({ id, state }) => state !== 'done' || !landedIds.has(id))
    .flatMap((task) => task.specs.map((spec) => ({ ...spec, ...unlanded(task) })));
  return [...fromGit, ...fromPlan];
}

function unlanded({ id, line, state, checks }: Task): Omit<Evidence, 'isOutdated'> {
  const states = { open: 'open', blocked: 'parked', done: 'ticked' } as const;
  return { taskId: id ?? `line ${line}`, state: states[state], commit: null, proof: null, checks, isLoose: false };
}

/** The only spec with that file's name, for one that has gone to another folder. */
function movedTo(cited: string, paths: readonly string[]): string | undefined {
  const alike = paths.filter((path) => posix.basename(path) === posix.basename(cited));
  return alike.length === 1 && cited.startsWith(`${LAYOUT.specs}/`) ? alike[0] : undefined;
}

/** Tasks that cite only the spec count for the criteria that no task names, and that the spec had when they landed. */
function traceOf(clause: Clause, naming: Citation[], vague: Citation[], isAlone: boolean): CriterionTrace {
  const { id, text, line } = clause;
  const covers = ({ criteria, asItWas }: Citation) =>
    id === null ||
    (asItWas?.has(id) !== false && (criteria.length === 0 || criteria.some((name) => mayMean(name, id))));
  const evidence = (naming.length > 0 ? naming : vague.filter(covers)).map(
    ({ taskId, state, commit, proof, checks, isLoose, asItWas }) => ({
      taskId,
      state,
      commit,
      proof,
      checks,
      isLoose: isLoose || (naming.length === 0 && !isAlone),
      isOutdated: asItWas !== undefined && asItWas.get(id)?.substance !== clause.substance,
    }),
  );
  return { id, text, line, status: standingOf(evidence, id === null), evidence };
}

/** `AC1` takes in `AC1.2` and `AC1b`, and a name that is no id may mean any criterion. */
function mayMean(name: string, id: string): boolean {
  return !/^AC\d/i.test(name) || (id.startsWith(name) && !/\d/.test(id.charAt(name.length)));
}

/** One task's check proves a criterion, but a whole spec takes the checks of all its tasks. */
function standingOf(evidence: readonly Evidence[], isWholeSpec: boolean): CriterionStatus {
  if (evidence.length === 0) return 'unplanned';
  if (evidence.some(({ state }) => state === 'open' || state === 'parked')) return 'planned';
  const newest = evidence.findLast(({ state }) => state === 'landed');
  if (!newest) return 'ticked';
  const numberOf = ({ taskId }: Evidence) => Number(taskId.slice(1));
  if (newest.isOutdated)
    return evidence.some((one) => one.state === 'ticked' && numberOf(one) > numberOf(newest)) ? 'ticked' : 'stale';
  const current = evidence.filter(({ state, isOutdated }) => state === 'landed' && !isOutdated);
  const proofs = current.filter(({ proof, isLoose }) => proof === 'own-check' && !isLoose);
  if (proofs.length >= (isWholeSpec ? current.length : 1)) return 'proven';
  return current.every(({ proof }) => proof === 'unchecked') ? 'unchecked' : 'built';
}
