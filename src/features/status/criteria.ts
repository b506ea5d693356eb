import type { Project } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { listSpecs } from '../../config/specs.ts';
import { messageOf } from '../../errors.ts';
import type { ChangedSpec } from '../../kernel/events.ts';
import type { Plan } from '../../plan/parse.ts';
import { countStatuses, criteriaIn, failingFirst } from '../report/labels.ts';
import type { BrokenCheck, SpecTrace } from '../report/model.ts';

/** The specs' traces, for a status. The rest of a status needs no git, so a failure here is only a warning. */
export async function specsForStatus(
  project: Project,
  { env, view }: { env: Session['env']; view: Pick<Session['view'], 'say'> },
): Promise<SpecTrace[]> {
  try {
    if (!project.repository || listSpecs(project.root).length === 0) return [];
    // It is loaded only now, so that a project with no specs does not wait for the code that runs git.
    const { readSpecTraces } = await import('../report/trace.ts');
    return await readSpecTraces(project, env);
  } catch (error) {
    view.say('warning', `The criteria could not be read: ${messageOf(error)}`);
    return [];
  }
}

/** What keeps these from being read has kept the traces from it too, and has been warned of. */
export async function changedSpecsForStatus(project: Project, plan: Plan, env: Session['env']): Promise<ChangedSpec[]> {
  try {
    if (
      !project.repository ||
      (listSpecs(project.root).length === 0 && plan.tasks.every(({ specs }) => specs.length === 0))
    )
      return [];
    const [{ changedSpecs }, { Git }] = await Promise.all([
      import('../report/spec-changes.ts'),
      import('../../git/git.ts'),
    ]);
    return await changedSpecs(project, new Git(project.repository, env), plan);
  } catch {
    return [];
  }
}

/** As with the changed specs, a failure to read these has been warned of. */
export async function brokenChecksForStatus(project: Project, plan: Plan, env: Session['env']): Promise<BrokenCheck[]> {
  try {
    if (!project.repository || !plan.tasks.some(({ state, checks }) => state === 'done' && checks.length > 0))
      return [];
    const { readBrokenChecks } = await import('../report/broken-checks.ts');
    return await readBrokenChecks(project, env);
  } catch {
    return [];
  }
}

/** `criteria` counts those with each status. */
export function criteriaAsJson(specs: readonly SpecTrace[]) {
  return { criteria: Object.fromEntries(countStatuses(criteriaIn(specs))), specs: failingFirst(specs) };
}
