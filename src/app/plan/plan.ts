import { join } from 'node:path';
import { LAYOUT } from '../../documents/layout.ts';
import { highestId } from '../../documents/plan/edit.ts';
import { parsePlan } from '../../documents/plan/parse.ts';
import { planProblems } from '../../documents/plan/validate.ts';
import { unfinishedOperation } from '../../git/readiness.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import type { PlanningPorts } from '../../workflows/plan.ts';
import { planBrief } from '../../workflows/plan-brief.ts';
import { describeCall, NO_COMMANDS } from '../agents/agent.ts';
import { type Crew, hireCrew, vet } from '../agents/crew.ts';
import { draftPathOf } from '../agents/draft.ts';
import { loadPrompt, shippedTemplate } from '../briefing/prompts.ts';
import { listSpecs, loadSurroundings } from '../briefing/surroundings.ts';
import { refuseAgent } from '../control/inside-run.ts';
import { recover } from '../run/recover.ts';
import { highestUsedId, holdingCheckout, openSite, type Site } from '../run/site.ts';
import { checkingAt } from '../run/verifier.ts';
import type { Session } from '../session.ts';
import { loadSetup } from '../setup.ts';
import { readPlan } from '../tasks/plan-on-disk.ts';
import { conductPlanning } from './conduct.ts';
import { gapsAt } from './gaps.ts';

export function plan(session: Session, passes = 3): Promise<Stop> {
  refuseAgent(session);
  const setup = loadSetup(session);
  return holdingCheckout(setup, async () => {
    const site = await openSite(setup);
    const crew = await hireCrew(setup);
    if (!setup.flags.dryRun && !unfinishedOperation(site.git)) await recover(site);
    const before = readPlan(setup.root) ?? parsePlan(shippedTemplate('plan.md'));
    site.checkpoint.data.highestId = Math.max(highestUsedId(site), highestId(before));
    const draftPath = draftPathOf(LAYOUT.plan, crew);
    const request = planRequests(site, crew, draftPath);
    vet(crew, setup);
    if (listSpecs(setup.root).length === 0)
      setup.view.say(
        'warning',
        `There is no spec in ${LAYOUT.specs}/ to plan from. Write one with: vralphy spec <topic>`,
      );
    if (!setup.flags.dryRun) return conductPlanning(site, crew, { before, passes, draftPath, request });

    const problems = planProblems(before, (id) => site.landed.has(id));
    setup.view.say('result', describeCall(crew[0], await request({ number: 1, problems }), setup, NO_COMMANDS));
    return stop('finished', 'Nothing was changed.');
  });
}

function planRequests(site: Site, crew: Crew, draftPath: string): PlanningPorts['request'] {
  const { setup, run, checkpoint } = site;
  const prompt = loadPrompt(setup.root, 'plan', run);
  const surroundings = loadSurroundings(setup, crew);
  const checks = checkingAt(site).checks.commands;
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
