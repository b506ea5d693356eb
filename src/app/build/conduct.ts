import { LAYOUT } from '../../documents/layout.ts';
import { listed } from '../../documents/wording.ts';
import { tamperingIn } from '../../gates/tampering.ts';
import { Checkout } from '../../git/checkout.ts';
import { landInPlace } from '../../git/landing.ts';
import { leakGate } from '../../git/leaks.ts';
import type { Push } from '../../git/pusher.ts';
import { runLoop } from '../../kernel/loop.ts';
import { Meter } from '../../kernel/meter.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import { systemClock } from '../../system/clock.ts';
import { Reviewer } from '../../workflows/build/reviewer.ts';
import { BuildWorkflow } from '../../workflows/build/workflow.ts';
import type { AgentContext } from '../agent.ts';
import type { Crew, Member } from '../crew.ts';
import { requirePlan } from '../plan-on-disk.ts';
import { sortChanges } from '../run/changes.ts';
import type { Confinement } from '../run/confinement.ts';
import type { Site } from '../run/site.ts';
import { headerOf, limitsOf, rosterOf } from '../run/start.ts';
import type { Checking } from '../run/verifier.ts';
import { specReader } from '../surroundings.ts';
import type { RequestMaker } from './request.ts';

/** What is settled before a build may change anything. */
export interface Readied {
  crew: Crew;
  reviewer: Member | null;
  confinement: Confinement;
  checking: Checking;
  request: RequestMaker;
  push: Push | null;
}

/** Wires the build workflow to the real checkout, engines and checks, and runs it. */
export async function conductBuild(site: Site, readied: Readied, attempts: number | null): Promise<Stop> {
  const { setup, run, checkpoint, userFiles } = site;
  const { crew, checking, confinement } = readied;
  const { status, partial } = await sortChanges(site);
  const checkout = new Checkout(site, { base: status.head ?? 'HEAD', branch: status.branch });
  const plan = requirePlan(setup.root);
  const limits = limitsOf(setup, attempts);
  const meter = new Meter(limits, systemClock);
  const context: AgentContext = {
    journal: run,
    env: (role, taskId) => site.env(role, taskId),
    logFile: (name) => run.newFile(`${name}.log`),
    sandbox: confinement.sandbox,
    commandTimeoutMs: () => checking.verifier.commandTimeoutMs,
  };
  const roster = rosterOf(crew, setup, meter, context);
  const reviewer = new Reviewer({
    mode: setup.settings.review,
    roster: readied.reviewer ? rosterOf([readied.reviewer], setup, meter, context) : roster,
    journal: run,
    workspace: checkout,
    readSpec: specReader(setup),
    findTampering: (change) => tamperingIn(change, setup.root, checking.checks.current, checkout),
  });
  const publisher = publisherOf(site, checkout, readied);
  const header = {
    ...headerOf(setup, crew, plan),
    workflow: 'build',
    branch: status.branch,
    limits,
    checks: checking.checks.current.map(({ name }) => name),
    acceptedFailures: checking.accepted.names,
    sandbox: confinement.state,
    push: readied.push !== null,
  };

  return run.conduct(header, async () => {
    const partialFiles = Object.keys(partial);
    const { underway } = checkpoint.data;
    if (underway) underway.work = partial;
    if (underway && partialFiles.length > 0) {
      run.record({
        type: 'notice',
        level: 'note',
        text: `Going on with ${underway.taskId} from its partial work: ${listed(partialFiles)}.`,
      });
    }
    userFiles.copyAside(status, new Set(partialFiles));
    checkout.nameLeftOut(status.entries.filter(({ path }) => !Object.hasOwn(partial, path)));
    const workflow = new BuildWorkflow(plan, {
      runId: run.id,
      journal: run,
      checkpoint,
      workspace: checkout,
      planFile: run.planFile(),
      verification: checking.verifier,
      reviewer,
      isLanded: (id) => site.landed.has(id),
      request: readied.request,
      leakGate: leakGate(site.git, setup.root, setup.secrets),
      redact: setup.redact,
      afterGreen: publisher.afterGreen,
    });
    const ending = await runLoop(
      workflow,
      { roster, meter, journal: run, landing: landInPlace(checkout, site) },
      setup.signal,
    );
    userFiles.audit();
    checkpoint.save();
    userFiles.close();
    return publisher.finish(ending);
  });
}

/** What follows a green commit: the list of accepted failures shrinks, and the branch is pushed. */
function publisherOf({ run, places, userFiles, setup }: Site, checkout: Checkout, { checking, push }: Readied) {
  let pushProblem: string | null = null;
  return {
    afterGreen: async (what: 'landing' | 'baseline', signal: AbortSignal): Promise<void> => {
      if (checking.accepted.save()) {
        const path = places.prefix + LAYOUT.acceptedFailures;
        userFiles.trust(path);
        await checkout.commitRecord(path, 'chore: update the accepted failures');
        run.record({ type: 'accepted-failures', names: checking.accepted.names });
      }
      if (!push || what !== 'landing') return;
      pushProblem = await push(signal);
      if (pushProblem) run.record({ type: 'notice', level: 'warning', text: pushProblem });
    },
    /** A push that failed gets a last try, and a run whose commits never went out has not done what was asked. */
    async finish(ending: Stop): Promise<Stop> {
      if (!push || !pushProblem || exitCodeOf(ending) !== 0) return ending;
      const problem = await push(setup.signal);
      return problem
        ? stop('push-failed', `${ending.message} ${problem}`, 'The commits are safe here. Push them with git push.')
        : ending;
    },
  };
}
