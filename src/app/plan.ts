import { join } from 'node:path';
import { isWithin, LAYOUT } from '../documents/layout.ts';
import { highestId } from '../documents/plan/edit.ts';
import { type Plan, parsePlan } from '../documents/plan/parse.ts';
import { planProblems } from '../documents/plan/validate.ts';
import { listed } from '../documents/wording.ts';
import { UserError } from '../errors.ts';
import { Checkout, fingerprint } from '../git/checkout.ts';
import { missingIdentity, signingWouldPrompt, unfinishedOperation } from '../git/readiness.ts';
import { readStatus } from '../git/status.ts';
import { runLoop } from '../kernel/loop.ts';
import { Meter } from '../kernel/meter.ts';
import { type Stop, stop } from '../kernel/stop.ts';
import { systemClock } from '../system/clock.ts';
import { type PlanningPorts, PlanWorkflow } from '../workflows/plan.ts';
import { planBrief } from '../workflows/plan-brief.ts';
import type { PlanFile } from '../workflows/plan-file.ts';
import { type AgentContext, describeCall, NO_COMMANDS } from './agent.ts';
import { type Crew, hireCrew, vet } from './crew.ts';
import { draftPathOf, removeDrafts } from './draft.ts';
import { readPlan } from './plan-on-disk.ts';
import { loadPrompt, shippedTemplate } from './prompts.ts';
import { type Changes, sortChanges, uncommittedObstacle, unconfirmedObstacle } from './run/changes.ts';
import { confine } from './run/confinement.ts';
import { recover } from './run/recover.ts';
import { highestUsedId, holdingCheckout, openSite, type Site } from './run/site.ts';
import { headerOf, limitsOf, rosterOf } from './run/start.ts';
import { checkingAt } from './run/verifier.ts';
import type { Session } from './session.ts';
import { loadSetup } from './setup.ts';
import { listSpecs, surroundingsOf } from './surroundings.ts';

export function plan(session: Session, passes: number): Promise<Stop> {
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
    setup.view.say('result', describeCall(crew[0], request({ number: 1, problems }), setup, NO_COMMANDS));
    return stop('finished', 'Nothing was changed.');
  });
}

function planRequests(site: Site, crew: Crew, draftPath: string): PlanningPorts['request'] {
  const { setup, run, checkpoint } = site;
  const prompt = loadPrompt(setup.root, 'plan', run);
  const surroundings = surroundingsOf(setup, crew);
  const checks = checkingAt(site, null).checks.commands;
  return ({ number, problems }) => {
    const specs = listSpecs(setup.root);
    const nextId = checkpoint.data.highestId + 1;
    const brief = { prompt: prompt({}), planFile: draftPath, specs, checks, nextId, pass: number, problems };
    return {
      role: 'plan',
      access: { kind: 'one-file', path: join(setup.root, draftPath) },
      prompt: planBrief({ ...surroundings(specs.join(' ')), ...brief }),
    };
  };
}

async function conductPlanning(
  site: Site,
  crew: Crew,
  job: Pick<PlanningPorts, 'passes' | 'request'> & { before: Plan; draftPath: string },
): Promise<Stop> {
  const { setup, run, checkpoint, userFiles } = site;
  const { before, passes, draftPath, request } = job;
  const changes = await sortChanges(site);
  const limits = limitsOf(setup, passes);
  const meter = new Meter(limits, systemClock);
  const context: AgentContext = {
    ...NO_COMMANDS,
    journal: run,
    env: (role) => site.env(role, undefined, draftPath),
    logFile: (name) => run.newFile(`${name}.log`),
  };
  const { checks, accepted } = checkingAt(site, null);
  const header = {
    ...headerOf(setup, crew, before),
    workflow: 'plan',
    branch: changes.status.branch,
    limits,
    checks: checks.current.map(({ name }) => name),
    acceptedFailures: accepted.names,
    sandbox: null,
    push: false,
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
        draft: draftPath === LAYOUT.plan ? planFile : draftBeside(planFile, run.planFile(draftPath)),
        savePlan: (text) => planFile.read() === text || planFile.write(text),
        isLanded: (id) => site.landed.has(id),
        auditTree: await treeAuditor(site),
      });
      const ending = await runLoop(
        workflow,
        { roster: rosterOf(crew, setup, meter, context), meter, journal: run },
        setup.signal,
      );
      userFiles.close();
      return ending;
    })
    .finally(() => removeDrafts(setup.root));
}

/** Says, while the user is still there, what would stop the build that follows. */
async function foresee(site: Site, changes: Changes): Promise<void> {
  const { git, run } = site;
  const warn = (text: string) => run.record({ type: 'notice', level: 'warning', text });
  const obstacles = [
    unfinishedOperation(git),
    uncommittedObstacle(changes),
    unconfirmedObstacle(changes),
    (await missingIdentity(git)) ?? (await signingWouldPrompt(git)),
  ];
  const stops = ({ message, fix }: UserError) => warn(`This will stop vralphy build. ${message} ${fix}`);
  for (const obstacle of obstacles) if (obstacle) stops(obstacle);
  try {
    loadPrompt(site.setup.root, 'build');
    // A config that an agent may have written does not get to run commands.
    const red = changes.unconfirmed.length > 0 ? null : await redChecks(site, changes);
    if (red)
      warn(`The checks are red, so vralphy build will mend them first, unless you pass it --accept-failures. ${red}`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    stops(error);
  }
}

async function redChecks(site: Site, { status, theirs, partial }: Changes): Promise<string | undefined> {
  if (Object.keys(partial).length > 0) return undefined;
  // The tree is not a commit's, so no pass on it is remembered.
  const { verifier } = checkingAt(site, (await confine(site)).sandbox, {
    memory: { passed: { tree: '', checks: {} } },
  });
  const look = () => verifier.baseline('uncommitted', site.setup.signal);
  const { head, branch } = status;
  const isGuideEdited = status.entries.some(({ path, status }) => path === site.places.guide && status !== 'added');
  const canUndoWrites = head !== null && theirs.length === 0 && !isGuideEdited;
  return (await (canUndoWrites ? new Checkout(site, { base: head, branch }).inspect(look) : look()))?.summary;
}

async function treeAuditor({ git, run, places, userFiles }: Site): Promise<() => Promise<void>> {
  const expected = [places.plan, places.prefix + LAYOUT.draft, ...places.protected];
  const look = async () => {
    const paths = (await readStatus(git)).entries.map(({ path }) => path).filter((path) => !isWithin(path, expected));
    return new Map(paths.map((path) => [path, fingerprint(git.top, path)]));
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
    run.record({
      type: 'notice',
      level: 'warning',
      text: `A pass may write only the plan, yet these changed while it ran: ${listed(changed)}.`,
    });
  };
}

/** A draft that gives way to the plan itself where that alone was edited, by the user say. */
function draftBeside(plan: PlanFile, draft: PlanFile): PlanFile {
  let atStart: { plan: string | null; draft: string } | null = null;
  return {
    ...draft,
    write(text) {
      draft.write(text);
      atStart = { plan: plan.read(), draft: text };
    },
    read() {
      const [inPlan, inDraft] = [plan.read(), draft.read()];
      if (inPlan === null || inPlan === atStart?.plan) return inDraft;
      if (inDraft === atStart?.draft) return inPlan;
      plan.keepProposal(inPlan);
      return inDraft;
    },
  };
}
