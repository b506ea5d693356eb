import { join, posix } from 'node:path';
import { type Exam, readExam } from '../../config/exams.ts';
import { type Project, projectAt, repositoryOf } from '../../config/project.ts';
import { allSpecs, specsOfPlan } from '../../config/specs.ts';
import { groupBy } from '../../formats/group-by.ts';
import { isWithin, LAYOUT, specSpellings } from '../../formats/layout.ts';
import { readBlobs } from '../../git/blobs.ts';
import { Git } from '../../git/git.ts';
import { type TaskCommit, taskCommits } from '../../git/task-commits.ts';
import { checkKey, EvidenceStore } from '../../journal/evidence.ts';
import { type Criterion, readCriteria } from '../../plan/criteria.ts';
import type { Plan, Task } from '../../plan/parse.ts';
import type { SpecReference } from '../../plan/references.ts';
import { cites, criterionKey } from '../../plan/spec.ts';
import type { Environment } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';
import { examStatus, itemsByCriterion, type LastResults, lastResults, traceExam } from './exam-results.ts';
import type { CriterionStatus, CriterionTrace, Evidence, SpecTrace } from './model.ts';

/** What a report reads from one checkout. */
export interface Sources {
  git: Git;
  root: string;
  prefix: string;
  planName: string;
  plan: Plan;
  /** Newest first. */
  commits: readonly TaskCommit[];
}

/** One task's mention of one spec. */
type Citation = SpecReference & Omit<Evidence, 'isOutdated'>;

/** A citation of a spec that exists. */
interface TracedCitation extends Citation {
  /** Where the spec is now, which may not be the path that was cited. */
  specPath: string;
  /** The spec's criteria when the task landed. Absent if it has not landed, or the commit lacks the spec. */
  criteriaAtLanding?: CriteriaById;
}

type CriteriaById = Map<string | null, Criterion>;

const NOT_EXAMINED = { scenarios: [], look: null };

export async function readSources(project: Project, env: Environment): Promise<Sources> {
  const repository = repositoryOf(project);
  const git = new Git(repository, env);
  const { prefix } = repository;
  const plan = verifiedPlan(project, { mayBeAbsent: true });
  const scope = { prefix, planName: project.planSource.name };
  return { git, root: project.root, ...scope, plan, commits: await taskCommits(git, scope) };
}

export async function readSpecTraces(project: Project, env: Environment): Promise<SpecTrace[]> {
  return traceSpecs(await readSources(project, env));
}

/** Every criterion of every spec as it is now, or of `only` some, with the tasks, commits and scenarios that cover it. */
export async function traceSpecs(sources: Sources, only?: readonly string[]): Promise<SpecTrace[]> {
  const { git, root, prefix } = sources;
  const wanted = new Set(only ?? specsOfPlan(root, sources.plan));
  const paths = new Set([...allSpecs(root), ...wanted]);
  const store = new EvidenceStore(projectAt(root));
  const results = await lastResults(store, git, prefix);
  const citations = citationsIn(sources, results).flatMap((citation) =>
    findSpecs(citation.path, paths).flatMap((specPath) => (wanted.has(specPath) ? { ...citation, specPath } : [])),
  );
  const texts = await readBlobs(
    git,
    citations.flatMap((citation) => blobNames(citation, prefix)),
  );
  const parse = cachingParser();
  const traced = citations.map((citation): TracedCitation => {
    const text = blobNames(citation, prefix)
      .map((name) => texts.get(name))
      .find((one) => one !== undefined);
    return text === undefined ? citation : { ...citation, criteriaAtLanding: parse(text) };
  });
  const bySpec = groupBy(traced, ({ specPath }) => specPath);
  const specs = [...wanted].map((path) => {
    const criteria = [...parse(readIfPresent(join(root, path)) ?? '').values()];
    const exam = readExam(root, path);
    const items = itemsByCriterion(exam, criteria);
    const { pictures } = store.notesOn(path);
    const traces = traceCriteria(criteria, bySpec.get(path) ?? []).map((trace): CriterionTrace => {
      const examined = exam ? traceExam(exam, items.get(trace.id) ?? [], results, pictures) : NOT_EXAMINED;
      return { ...trace, ...examined, status: withExam(trace.status, examStatus(examined), exam) };
    });
    return { path, exam: exam?.file ?? null, criteria: traces };
  });
  return specs.length > 1 ? specs.filter((spec) => !isIndexPage(spec)) : specs;
}

/** An exam that a person wrote does not say which wording it is for, so it proves nothing of a stale criterion. */
function withExam(byTasks: CriterionStatus, byExam: CriterionStatus | null, exam: Exam | null): CriterionStatus {
  if (byTasks === 'failing' || byExam === 'failing') return 'failing';
  return byTasks === 'stale' && !exam?.record ? 'stale' : (byExam ?? byTasks);
}

/** A page that only introduces the other specs promises nothing, so it needs no plan and no exam. */
function isIndexPage({ path, exam, criteria }: SpecTrace): boolean {
  const promisesNothing = exam === null && criteria.every(({ id, evidence }) => id === null && evidence.length === 0);
  return promisesNothing && /^(?:readme|index)\./i.test(posix.basename(path));
}

/** The spec that a task's `spec:` line means, among these. */
export function findSpec(cited: string, paths: ReadonlySet<string>): string | undefined {
  const exact = specSpellings(cited)
    .map((path) => posix.normalize(path))
    .find((path) => paths.has(path));
  if (exact || !cited.startsWith(`${LAYOUT.specs}/`)) return exact;
  // The spec may have moved to another folder. Its file name finds it, if no other spec has that name.
  const sameName = [...paths].filter((path) => posix.basename(path) === posix.basename(cited));
  return sameName.length === 1 ? sameName[0] : undefined;
}

/** The tasks of an OpenSpec change cite its folder of specs. */
export function findSpecs(cited: string, paths: ReadonlySet<string>): string[] {
  const spec = findSpec(cited, paths);
  return spec ? [spec] : [...paths].filter((path) => cited.endsWith('/specs') && isWithin(path, [cited]));
}

/** Where a landed task's commit may have its spec: at the spec's path of today, or at the path that was cited. */
function blobNames({ commit, specPath, path }: TracedCitation, prefix: string): string[] {
  if (!commit) return [];
  // Git would read a path that starts with a dot as relative to the current folder.
  return (path.startsWith('.') || isWithin(specPath, [path]) ? [specPath] : [specPath, path]).map(
    (one) => `${commit}:${prefix}${one}`,
  );
}

/** Most commits have the same text of a spec, so each text is parsed only once. */
function cachingParser(): (text: string) => CriteriaById {
  const parsed = new Map<string, CriteriaById>();
  return (text) => {
    const criteria = parsed.get(text) ?? new Map(readCriteria(text).map((criterion) => [criterion.id, criterion]));
    parsed.set(text, criteria);
    return criteria;
  };
}

function citationsIn({ plan, commits }: Sources, results: LastResults): Citation[] {
  const inPlan = new Map(plan.tasks.map((task) => [task.id, task]));
  const unreverted = commits.filter(({ isReverted }) => !isReverted).reverse();
  const landedIds = new Set<string | null>(unreverted.map(({ taskId }) => taskId));
  const fromGit = unreverted.flatMap(({ taskId, commit, proof, specs, group }) => {
    const task = inPlan.get(taskId);
    const checks = task?.checks ?? [];
    const brokenChecks = checks.flatMap((command) => {
      const result = results.get(checkKey(command));
      return result?.status === 'failed' ? { command, summary: result.summary, output: result.output } : [];
    });
    const facts = { taskId, state: 'landed' as const, commit, proof, checks, brokenChecks };
    // If the commit cites no spec, the plan's citation was added later, so the task's check was not written for it.
    const isLoose = specs.length === 0;
    // A group's trailers have the citations of all its tasks, and the list says which are whose.
    const cited = isLoose || (group.length > 1 && task?.specs.length) ? (task?.specs ?? []) : specs;
    return cited.map((spec) => ({ ...spec, ...facts, isLoose }));
  });
  const fromPlan = plan.tasks
    .filter(({ id, state }) => state !== 'done' || !landedIds.has(id))
    .flatMap((task) => task.specs.map((spec) => ({ ...spec, ...unlanded(task) })));
  return [...fromGit, ...fromPlan];
}

function unlanded({ id, line, state, checks }: Task): Omit<Evidence, 'isOutdated'> {
  const states = { open: 'open', blocked: 'parked', done: 'ticked' } as const;
  return {
    taskId: id ?? `line ${line}`,
    state: states[state],
    commit: null,
    proof: null,
    checks,
    brokenChecks: [],
    isLoose: false,
  };
}

/** A criterion's evidence is the tasks that name it. If none does, it is the tasks that cite the spec more loosely. */
function traceCriteria(
  criteria: readonly Criterion[],
  citations: readonly TracedCitation[],
): Omit<CriterionTrace, keyof typeof NOT_EXAMINED>[] {
  const namesIn = (citation: Citation) => [...new Set(citation.criteria.map(criterionKey))];
  const mentions = citations.flatMap((citation) => namesIn(citation).map((name) => ({ ...citation, name })));
  const byName = groupBy(mentions, ({ name }) => name);
  const ids = new Set(criteria.map(({ id }) => id && criterionKey(id)));
  const loose = citations.filter((one) => one.criteria.length === 0 || namesIn(one).some((name) => !ids.has(name)));
  return criteria.map((criterion) => {
    const { id, text, line } = criterion;
    const key = criterionKey(id ?? '');
    const names = [key, key.replace(/\.\d+$/, '')].filter((name, at) => at === 0 || (name !== key && cites(name, key)));
    const found = names.flatMap((name) => byName.get(name) ?? []);
    const naming =
      found.length > 0 ? [...new Map(found.map((one) => [`${one.taskId} ${one.commit}`, one])).values()] : undefined;
    // Citing a spec that has only one criterion is as good as naming it.
    const isExact = naming !== undefined || criteria.length === 1;
    const evidence = (naming ?? loose.filter((one) => mayCover(one, id))).map((one) =>
      evidenceOf(one, criterion, isExact),
    );
    return { id, text, line, status: statusOf(evidence, id === null), evidence };
  });
}

function evidenceOf(citation: TracedCitation, { id, normalizedText }: Criterion, isExact: boolean): Evidence {
  const { taskId, state, commit, proof, checks, brokenChecks, isLoose, criteriaAtLanding } = citation;
  const isOutdated = criteriaAtLanding !== undefined && criteriaAtLanding.get(id)?.normalizedText !== normalizedText;
  return { taskId, state, commit, proof, checks, brokenChecks, isLoose: isLoose || !isExact, isOutdated };
}

/** A loose citation cannot cover a criterion that was added to the spec after its task landed. */
function mayCover({ criteria, criteriaAtLanding }: TracedCitation, id: string | null): boolean {
  if (id === null) return true;
  if (criteriaAtLanding?.has(id) === false) return false;
  return criteria.length === 0 || criteria.some((name) => mayMean(name, id));
}

/** `AC1` includes `AC1.2` and `AC1b`, and a name that is no id may mean any criterion. */
function mayMean(name: string, id: string): boolean {
  return !/^(?:[A-Z]{2,3}-?)?\d/i.test(name) || (id.startsWith(name) && !/\d/.test(id.charAt(name.length)));
}

/** What the tasks say of a criterion. One task's tests are enough for it, but a whole spec takes those of all its tasks. */
function statusOf(evidence: readonly Evidence[], isWholeSpec: boolean): CriterionStatus {
  if (evidence.length === 0) return 'unplanned';
  if (evidence.some(({ brokenChecks, isOutdated }) => brokenChecks.length > 0 && !isOutdated)) return 'failing';
  if (evidence.some(({ state }) => state === 'open' || state === 'parked')) return 'planned';
  const newest = evidence.findLast(({ state }) => state === 'landed');
  if (!newest) return 'ticked';
  const isLater = ({ taskId }: Evidence) =>
    !taskId.startsWith('line') && taskId.localeCompare(newest.taskId, 'en', { numeric: true }) > 0;
  // A later task that was ticked by hand is the user's word that the new wording is met.
  if (newest.isOutdated) return evidence.some((one) => one.state === 'ticked' && isLater(one)) ? 'ticked' : 'stale';
  const current = evidence.filter(({ state, isOutdated }) => state === 'landed' && !isOutdated);
  const tested = current.filter(({ proof, isLoose }) => proof === 'challenged' && !isLoose);
  if (tested.length >= (isWholeSpec ? current.length : 1)) return 'tested';
  return current.every(({ proof }) => proof === 'unchecked') ? 'unchecked' : 'built';
}
