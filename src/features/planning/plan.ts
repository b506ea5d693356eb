import { join } from 'node:path';
import { unrunTests } from '../../checks/detect/unrun-tests.ts';
import { readPlan } from '../../config/read-plan.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { listSpecs } from '../../config/specs.ts';
import { EXIT, UserError } from '../../errors.ts';
import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { planFlagFor } from '../../formats/plan-flag.ts';
import { counted, listed } from '../../formats/wording.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { unfinishedOperation } from '../../git/readiness.ts';
import { readStatus } from '../../git/status.ts';
import { changedSpecsText } from '../../journal/status.ts';
import { note, warn } from '../../kernel/events.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { highestId } from '../../plan/edit.ts';
import { parsePlan } from '../../plan/parse.ts';
import { withPlannedSpecs } from '../../plan/planned-specs.ts';
import { planProblems } from '../../plan/validate.ts';
import { agentOf, describeCall } from '../../run/agents/agent.ts';
import { draftBeside, draftPathOf } from '../../run/agents/draft.ts';
import { type EngineList, preflightEngines, resolveEngines } from '../../run/agents/engines.ts';
import { loadProjectContext } from '../../run/briefing/project-context.ts';
import { emptyPlan, loadPrompt } from '../../run/briefing/prompts.ts';
import { refuseAgent } from '../../run/inside-run.ts';
import { createMeter } from '../../run/limits.ts';
import { endDryRun, openRun } from '../../run/run.ts';
import { fingerprint } from '../../system/file-contents.ts';
import { classifyChanges, unconfirmedObstacle } from '../../workspace/changes.ts';
import { type Checkout, openCheckout } from '../../workspace/checkout.ts';
import { recover, removeDrafts } from '../../workspace/recover.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { recordQuestions } from '../build/endings.ts';
import { isGap } from '../report/labels.ts';
import {
  keepPlannedTexts,
  readSpecTexts,
  type SpecChange,
  type SpecTexts,
  specChanges,
} from '../report/spec-changes.ts';
import { readSpecTraces } from '../report/trace.ts';
import { citations, type Gap, planBrief } from './brief.ts';
import { MOST_CHANGES_SHOWN } from './changes-section.ts';
import { forecastOf } from './forecast.ts';
import { preflightBuild } from './preflight.ts';
import { type PlanningPorts, PlanWorkflow } from './workflow.ts';

/** `vralphy plan`: has an agent turn the specs into tasks, in passes, until one changes nothing. */
export function plan(session: Session, passes = 3): Promise<Stop> {
  refuseAgent(session);
  return openRun(loadSetup(session), async (run) => {
    const { setup } = run;
    if (setup.planSource.kind !== 'own') {
      throw new UserError(
        `vralphy did not write ${setup.planSource.name}, so it only ticks its boxes.`,
        `It can be built as it is: vralphy build ${planFlagFor(setup.planSource.name)}`,
      );
    }
    const checkout = await openCheckout(run);
    const engines = await resolveEngines(setup);
    if (!setup.flags.dryRun && !unfinishedOperation(checkout.git)) await recover(checkout);
    const plan = readPlan(setup) ?? emptyPlan(setup);
    checkout.checkpoint.reserveIdsUpTo(Math.max(checkout.ids.highestUsed, highestId(plan)));
    const draftPath = draftPathOf(plan.path, engines);
    const verifier = checkout.createVerifier({ found: await foundChecks(checkout.git, checkout.paths.prefix) });
    const texts = readSpecTexts(setup.root);
    const edits = await specChanges(setup, checkout.git, plan, texts);
    const shown = edits.slice(0, MOST_CHANGES_SHOWN);
    const unrun = setup.settings.checks.length === 0 ? unrunTests(setup.root) : null;
    const request = planRequests(checkout, engines, draftPath, {
      checks: verifier.checks.commands,
      hasUnrunTests: unrun !== null,
      changes: shown,
    });
    if (unrun) setup.view.say('warning', `${unrun.message} ${unrun.fix}`);
    await preflightEngines(engines, setup);
    if (texts.size === 0)
      setup.view.say(
        'warning',
        `There is no spec in ${LAYOUT.specs}/ to plan from. Write one with: vralphy spec <topic>`,
      );

    if (setup.flags.dryRun) {
      const first = await request({ number: 1, problems: planProblems(plan, checkout.ids.isLanded) });
      return endDryRun(setup, await describeCall(engines[0], first, checkout));
    }

    const changes = await classifyChanges(checkout);
    // Hooks run outside the sandbox, so they must not come from a config that an agent may have written.
    const unconfirmed = setup.settings.hooks.length > 0 && unconfirmedObstacle(changes);
    if (unconfirmed)
      throw new UserError(unconfirmed.message, 'Read it with git diff. If it is yours, commit it; if not, undo it.');
    const meter = createMeter(setup, passes);
    const planFile = checkout.planFile();

    async function work(): Promise<Stop> {
      checkout.guardUserFiles(changes);
      await preflightBuild(checkout, changes);
      const workflow = new PlanWorkflow(checkout, plan, {
        passes,
        request,
        draft: draftPath === plan.path ? planFile : draftBeside(planFile, checkout.planFile(draftPath)),

        reportOtherChanges: await otherChangesReporter(checkout),
      });
      const pool = run.createPool(engines, meter, (engine) => agentOf(engine, checkout));
      const ending = workflow.conclude(await run.loop(workflow, pool));
      checkout.userFiles.close();
      if (workflow.hasPlanned) recordPlanned(checkout, texts, edits.slice(shown.length));
      if (exitCodeOf(ending) !== EXIT.ok) return ending;
      await reportGaps(checkout);
      const lines = await forecastOf(setup, parsePlan(planFile.read() ?? '', plan.path));
      if (lines.length > 0) run.record({ type: 'estimated', lines });
      return ending;
    }

    const sumUp = () => recordQuestions(run, parsePlan(planFile.read() ?? '', plan.path));
    const job = { branch: checkout.branch, sandbox: null, engines, meter, verifier, plan, work, sumUp };
    return run.execute({ workflow: 'plan', ...job }).finally(() => removeDrafts(setup.root));
  });
}

function planRequests(
  checkout: Checkout,
  engines: EngineList,
  draftPath: string,
  given: { checks: string[]; hasUnrunTests: boolean; changes: SpecChange[] },
): PlanningPorts['request'] {
  const { setup, journal, checkpoint } = checkout;
  const prompt = loadPrompt(setup.root, 'plan', journal);
  const projectContext = loadProjectContext(setup, engines);
  const draft = join(setup.root, draftPath);
  return async ({ number, problems }) => {
    const specs = listSpecs(setup.root);
    const nextId = checkpoint.data.highestId + 1;
    const brief = {
      prompt: prompt({ planFile: setup.planSource.path }),
      planFile: draftPath,
      specs,
      ...given,
      nextId,
      pass: number,
      problems,
    };
    return {
      role: 'plan',
      access: { kind: 'one-file', path: draft },
      extraEnv: { VRALPHY_PLAN_FILE: draft },
      prompt: planBrief({ ...projectContext(specs.join(' ')), ...brief, gaps: await findGaps(setup) }),
    };
  };
}

/** Writes in the plan which specs it was made from. The changes that were not shown stay for the next `plan`. */
function recordPlanned(checkout: Checkout, texts: SpecTexts, unshown: readonly SpecChange[]): void {
  const { setup, journal } = checkout;
  const planned = new Map([
    ...keepPlannedTexts(setup, texts),
    ...unshown.map((one) => [one.path, one.planned] as const),
  ]);
  const file = checkout.planFile();
  file.write(withPlannedSpecs(parsePlan(file.read() ?? '', setup.planSource.path), planned).text);
  if (unshown.length > 0)
    warn(journal, `One run plans for ${MOST_CHANGES_SHOWN} changed specs. ${changedSpecsText(unshown)}`);
}

/** Returns a function that warns of the files, other than the plan, that changed since its last call. */
async function otherChangesReporter({ git, journal, paths, userFiles }: Checkout): Promise<() => Promise<void>> {
  const expected = [paths.plan, paths.prefix + LAYOUT.draft, ...paths.protected];
  const look = async () => {
    const files = (await readStatus(git)).entries.map(({ path }) => path).filter((path) => !isWithin(path, expected));
    return new Map(files.map((path) => [path, fingerprint(git.top, path)]));
  };
  let earlier = await look();
  return async () => {
    userFiles.audit();
    const now = await look();
    const changed = [...new Set([...earlier.keys(), ...now.keys()])].filter(
      (path) => earlier.get(path) !== now.get(path),
    );
    earlier = now;
    if (changed.length === 0) return;
    warn(journal, `A pass may write only the plan, yet these changed while it ran: ${listed(changed)}.`);
  };
}

/** The criteria that no task covers in the current plan. */
async function findGaps(setup: Setup): Promise<Gap[]> {
  const specs = await readSpecTraces(setup, setup.env);
  return specs.flatMap(({ path, criteria }) =>
    criteria.flatMap(({ id, status }) => (isGap(status) ? { path, id, status } : [])),
  );
}

async function reportGaps({ setup, journal }: Workspace): Promise<void> {
  const gaps = await findGaps(setup);
  const wordings = { stale: 'edited since the work landed, with no new task', unplanned: 'with no task' };
  for (const [status, wording] of Object.entries(wordings)) {
    const found = gaps.filter((gap) => gap.status === status);
    const text = `${counted(found.length, 'criterion', 'criteria')} ${wording}: ${listed(citations(found), 20)}`;
    if (found.length > 0) note(journal, text);
  }
}
