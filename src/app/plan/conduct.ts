import { LAYOUT } from '../../documents/layout.ts';
import type { Plan } from '../../documents/plan/parse.ts';
import { EXIT, UserError } from '../../errors.ts';
import { Meter } from '../../kernel/meter.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { systemClock } from '../../system/clock.ts';
import { type PlanningPorts, PlanWorkflow } from '../../workflows/plan.ts';
import { type AgentContext, agentOf, NO_COMMANDS } from '../agents/agent.ts';
import type { Crew } from '../agents/crew.ts';
import { draftBeside, removeDrafts } from '../agents/draft.ts';
import { sortChanges, unconfirmedObstacle } from '../run/changes.ts';
import type { Site } from '../run/site.ts';
import { headerOf, limitsOf, rosterOf } from '../run/start.ts';
import { checkingAt } from '../run/verifier.ts';
import { foresee } from './foresee.ts';
import { listGaps } from './gaps.ts';
import { treeAuditor } from './tree-auditor.ts';

/** Runs the passes, with their journal. */
export async function conductPlanning(
  site: Site,
  crew: Crew,
  job: Pick<PlanningPorts, 'passes' | 'request'> & { before: Plan; draftPath: string },
): Promise<Stop> {
  const { setup, run, checkpoint, userFiles } = site;
  const { before, passes, draftPath, request } = job;
  const changes = await sortChanges(site);
  // Hooks run unconfined, so they must not come from a config that an agent may have written.
  const doubt = setup.settings.hooks.length > 0 && unconfirmedObstacle(changes);
  if (doubt) throw new UserError(doubt.message, 'Read it with git diff. If it is yours, commit it; if not, undo it.');
  const limits = limitsOf(setup, passes);
  const meter = new Meter(limits, systemClock);
  const context: AgentContext = {
    ...NO_COMMANDS,
    journal: run,
    env: (role) => site.env(role, undefined, draftPath),
    logFile: (name) => run.newFile(`${name}.log`),
  };
  const header = {
    ...headerOf(setup, crew, before, checkingAt(site)),
    workflow: 'plan',
    branch: changes.status.branch,
    limits,
    sandbox: null,
  };
  return run
    .conduct(header, async () => {
      userFiles.copyAside(changes.status, new Set(Object.keys(changes.partial)));
      await foresee(site, changes);
      const planFile = run.planFile();
      const workflow = new PlanWorkflow(before, {
        runId: run.id,
        passes,
        journal: run,
        checkpoint,
        request,
        redact: setup.redact,
        draft: draftPath === LAYOUT.plan ? planFile : draftBeside(planFile, run.planFile(draftPath)),
        readPlan: () => planFile.read(),
        savePlan: (text) => planFile.read() === text || planFile.write(text),
        isLanded: (id) => site.landed.has(id),
        auditTree: await treeAuditor(site),
      });
      const ending = await run.loop(
        workflow,
        { roster: rosterOf(crew, (member) => agentOf(member, setup, context), meter, run), meter, journal: run },
        setup.signal,
      );
      userFiles.close();
      if (exitCodeOf(ending) === EXIT.ok) await listGaps(site);
      return ending;
    })
    .finally(() => removeDrafts(setup.root));
}
