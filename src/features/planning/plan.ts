import { join } from 'node:path';
import { readPlan } from '../../config/read-plan.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { listSpecs } from '../../config/specs.ts';
import { EXIT, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { unfinishedOperation } from '../../git/readiness.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { highestId } from '../../plan/edit.ts';
import { type Plan, parsePlan } from '../../plan/parse.ts';
import { planProblems } from '../../plan/validate.ts';
import { agentOf, describeCall, NO_COMMANDS } from '../../run/agents/agent.ts';
import { draftBeside, draftPathOf, removeDrafts } from '../../run/agents/draft.ts';
import { type EngineList, preflightEngines, resolveEngines } from '../../run/agents/engines.ts';
import { loadPrompt, shippedTemplate } from '../../run/briefing/prompts.ts';
import { loadSurroundings } from '../../run/briefing/surroundings.ts';
import { refuseAgent } from '../../run/control/inside-run.ts';
import { holdingCheckout } from '../../run/hold.ts';
import { describeOnly, enginePoolOf, limitsOf, openingOf } from '../../run/start.ts';
import { sortChanges, unconfirmedObstacle } from '../../workspace/changes.ts';
import { type Checking, checkingAt } from '../../workspace/checks.ts';
import { recover } from '../../workspace/recover.ts';
import { highestUsedId, openSite, type Site } from '../../workspace/site.ts';
import { recordQuestions } from '../build/endings.ts';
import { planBrief } from './brief.ts';
import { gapsAt, listGaps } from './gaps.ts';
import { foresee } from './preflight.ts';
import { treeAuditor } from './tree-auditor.ts';
import { type PlanningPorts, PlanWorkflow } from './workflow.ts';

interface PlanJob extends Pick<PlanningPorts, 'passes' | 'request'> {
  engines: EngineList;
  checking: Checking;
  /** As it stands before the first pass. */
  plan: Plan;
  draftPath: string;
}

export function plan(session: Session, passes = 3): Promise<Stop> {
  refuseAgent(session);
  const setup = loadSetup(session);
  return holdingCheckout(setup, async () => {
    const site = await openSite(setup);
    const job = await jobFor(site, passes);
    if (!setup.flags.dryRun) return conduct(site, job);
    const problems = planProblems(job.plan, (id) => site.landed.has(id));
    const request = await job.request({ number: 1, problems });
    return describeOnly(setup, describeCall(job.engines[0], request, setup, NO_COMMANDS));
  });
}

async function jobFor(site: Site, passes: number): Promise<PlanJob> {
  const { setup } = site;
  const engines = await resolveEngines(setup);
  if (!setup.flags.dryRun && !unfinishedOperation(site.git)) await recover(site);
  const plan = readPlan(setup.root) ?? parsePlan(shippedTemplate('plan.md'));
  site.checkpoint.data.highestId = Math.max(highestUsedId(site), highestId(plan));
  const draftPath = draftPathOf(LAYOUT.plan, engines);
  const checking = checkingAt(site);
  const request = planRequests(site, engines, draftPath, checking.checks.commands);
  preflightEngines(engines, setup);
  if (listSpecs(setup.root).length === 0)
    setup.view.say(
      'warning',
      `There is no spec in ${LAYOUT.specs}/ to plan from. Write one with: vralphy spec <topic>`,
    );
  return { engines, checking, plan, draftPath, passes, request };
}

async function conduct(site: Site, job: PlanJob): Promise<Stop> {
  const { setup, run, userFiles } = site;
  const { engines, checking, plan, passes } = job;
  const changes = await sortChanges(site);
  // Hooks run unconfined, so they must not come from a config that an agent may have written.
  const doubt = setup.settings.hooks.length > 0 && unconfirmedObstacle(changes);
  if (doubt) throw new UserError(doubt.message, 'Read it with git diff. If it is yours, commit it; if not, undo it.');
  const own = { workflow: 'plan', branch: changes.status.branch, limits: limitsOf(setup, passes), sandbox: null };
  const work = async () => {
    userFiles.copyAside(changes.status, new Set(Object.keys(changes.partial)), changes.overlooked);
    await foresee(site, changes);
    const ending = await makePasses(site, job);
    userFiles.close();
    if (exitCodeOf(ending) === EXIT.ok) await listGaps(site);
    return ending;
  };
  const sumUp = () => recordQuestions(run, parsePlan(run.planFile().read() ?? ''));
  return run
    .conduct(openingOf(setup, { ...own, engines, checking, plan }), work, sumUp)
    .finally(() => removeDrafts(setup.root));
}

async function makePasses(site: Site, { engines, plan, draftPath, passes, request }: PlanJob): Promise<Stop> {
  const { setup, run, checkpoint } = site;
  const planFile = run.planFile();
  const workflow = new PlanWorkflow(plan, {
    runId: run.id,
    journal: run,
    passes,
    checkpoint,
    request,
    planFile,
    draft: draftPath === LAYOUT.plan ? planFile : draftBeside(planFile, run.planFile(draftPath)),
    redact: setup.redact,
    isLanded: (id) => site.landed.has(id),
    auditTree: await treeAuditor(site),
  });
  const context = { ...site, ...NO_COMMANDS, env: (role: string) => site.env(role, undefined, draftPath) };
  const pool = enginePoolOf(engines, (resolved) => agentOf(resolved, setup, context), run);
  return workflow.conclude(await run.loop(workflow, { pool }));
}

function planRequests(site: Site, engines: EngineList, draftPath: string, checks: string[]): PlanJob['request'] {
  const { setup, run, checkpoint } = site;
  const prompt = loadPrompt(setup.root, 'plan', run);
  const surroundings = loadSurroundings(setup, engines);
  return async ({ number, problems }) => {
    const specs = listSpecs(setup.root);
    const nextId = checkpoint.data.highestId + 1;
    const brief = { prompt: prompt({}), planFile: draftPath, specs, checks, nextId, pass: number, problems };
    return {
      role: 'plan',
      access: { kind: 'one-file', path: join(setup.root, draftPath) },
      prompt: planBrief({ ...surroundings(specs.join(' ')), ...brief, gaps: await gapsAt(site) }),
    };
  };
}
