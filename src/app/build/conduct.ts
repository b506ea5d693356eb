import type { Plan } from '../../documents/plan/parse.ts';
import { listed } from '../../documents/wording.ts';
import { messageOf } from '../../errors.ts';
import { Checkout } from '../../git/checkout.ts';
import { landInPlace } from '../../git/landing.ts';
import type { Push } from '../../git/pusher.ts';
import type { Limits } from '../../kernel/events.ts';
import { Meter } from '../../kernel/meter.ts';
import type { Agent } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { systemClock } from '../../system/clock.ts';
import { Backlog } from '../../workflows/build/backlog.ts';
import { questionsIn } from '../../workflows/build/endings.ts';
import { IN_PLACE, type Station } from '../../workflows/build/ports.ts';
import { Build } from '../../workflows/build/workflow.ts';
import { agentOf } from '../agent.ts';
import type { Member } from '../crew.ts';
import { openWorkers, sideBySide } from '../parallel/workers.ts';
import { ReportKeeper } from '../report/keeper.ts';
import { type Changes } from '../run/changes.ts';
import type { Site } from '../run/site.ts';
import { headerOf, limitsOf, rosterOf } from '../run/start.ts';
import { editLive, keepAnswer } from '../tasks/live-edit.ts';
import { Publisher } from './publisher.ts';
import type { Readied } from './ready.ts';
import { type Bench, type Floor, stationOn } from './station.ts';

export interface BuildJob extends Readied {
  plan: Plan;
  changes: Changes;
  attempts: number | null;
  scope: ReadonlySet<string> | null;
  push: Push | null;
}

/** Wires the build workflow to the real checkout, engines and checks, and runs it. */
export async function conductBuild(site: Site, job: BuildJob): Promise<Stop> {
  const { setup, run, checkpoint, userFiles } = site;
  const { plan, changes } = job;
  const limits = limitsOf(setup, job.attempts);
  const unfinished = job.scope?.size ?? plan.tasks.filter(({ state }) => state === 'open').length;
  const { parallel } = setup.settings;
  const workers = parallel > 1 && unfinished > 0 ? Math.min(parallel, job.attempts ?? parallel) : 0;
  const header = {
    ...headerOf(setup, job.crew, plan),
    workflow: 'build',
    branch: changes.status.branch,
    limits,
    checks: job.checking.checks.current.map(({ name }) => name),
    acceptedFailures: job.checking.accepted.names,
    sandbox: job.confinement.state,
    push: job.push !== null,
    workers: workers || undefined,
    firstTry: job.economical.get(job.crew[0])?.label,
  };
  const keeper = new ReportKeeper(run.folder, setup);
  run.listeners.push((entry) => keeper.hear(entry));
  const conducted = run.conduct(header, async () => {
    const backlog = new Backlog(plan, {
      journal: run,
      checkpoint,
      redact: setup.redact,
      planFile: run.planFile(),
      isLanded: (id) => site.landed.has(id),
      scope: job.scope,
    });
    const home = homeBench(site, changes, job);
    // No worktree is made before there could be a task for it.
    const floor: Floor =
      workers > 0
        ? await openWorkers(Math.min(workers, unfinished), home, changes.status, backlog, job)
        : { benches: [home], commitRecord: (path, subject) => home.checkout.commitRecord(path, subject) };
    if (workers === 0)
      home.checkout.nameLeftOut(changes.status.entries.filter(({ path }) => !Object.hasOwn(changes.partial, path)));
    const ending = await work(site, floor, backlog, job, { limits, workers });
    const open = questionsIn(backlog.plan);
    if (open.length > 0) run.record({ type: 'questions', open });
    userFiles.audit();
    checkpoint.save();
    userFiles.close();
    return ending;
  });
  return conducted.finally(() => keeper.close());
}

/** The user's own checkout, with their files copied aside. */
function homeBench(site: Site, { status, partial }: Changes, { confinement, checking }: Readied): Bench {
  const { underway } = site.checkpoint.data;
  const files = Object.keys(partial);
  if (underway) underway.work = partial;
  if (underway && files.length > 0) {
    site.run.record({
      type: 'notice',
      level: 'note',
      text: `Going on with ${underway.taskId} from its partial work: ${listed(files)}.`,
    });
  }
  site.userFiles.copyAside(status, new Set(files));
  const checkout = new Checkout(site, { base: status.head ?? 'HEAD', branch: status.branch });
  const landing = landInPlace(checkout, site);
  return { site, sandbox: confinement.sandbox, checkout, verification: checking.verifier, route: IN_PLACE, landing };
}

async function work(
  site: Site,
  { benches, commitRecord, openAnother }: Floor,
  backlog: Backlog,
  job: BuildJob,
  { limits, workers }: { limits: Limits; workers: number },
): Promise<Stop> {
  const { setup, run, checkpoint, places } = site;
  const meter = new Meter(limits, systemClock);
  const agentFor = (member: Member) => agentAcross(benches, member, job.economical.get(member));
  const roster = rosterOf(job.crew, agentFor, meter, run);
  const reviewers = job.reviewer ? rosterOf([job.reviewer], agentFor, meter, run) : roster;
  const publisher = new Publisher(site, job.checking.accepted, commitRecord, job.push);
  const postAt = (bench: Bench) => ({ ...bench, station: stationOn(bench, site, backlog, job, reviewers) });
  const posts = benches.map(postAt);
  const build = new Build(backlog, posts.map(({ station }) => station) as [Station, ...Station[]], {
    runId: run.id,
    journal: run,
    checkpoint,
    redact: setup.redact,
    commitPlan: (subject) => commitRecord(places.plan, subject),
    afterGreen: (what, signal) => publisher.afterGreen(what, signal),
  });

  run.editor = (edit) => editLive(edit, site, backlog, build);
  run.asks.keep = (...exchange) => keepAnswer(site, backlog, ...exchange);
  meter.workers = posts.length;
  async function loopAt({ station, landing, worker }: ReturnType<typeof postAt>, signal: AbortSignal) {
    try {
      return await run.loop(
        build.workflowAt(station),
        { roster, meter, journal: station.journal, landing, worker },
        signal,
      );
    } finally {
      meter.workers--;
      if (worker) await build.retire(station);
    }
  }
  async function joinWhenNeeded(signal: AbortSignal) {
    if (!openAnother || !(await build.needsAnotherStation())) return null;
    // Before the wait, so that the call that is about to be made leaves it a share of the budget.
    meter.workers++;
    const bench = await openAnother().catch((error) => {
      meter.workers--;
      run.record({ type: 'notice', level: 'warning', text: `Going on without another worker. ${messageOf(error)}` });
    });
    return bench ? loopAt(postAt(bench), signal) : null;
  }
  const loops = [
    ...posts.map((post) => (signal: AbortSignal) => loopAt(post, signal)),
    ...Array.from({ length: workers - posts.length }, () => joinWhenNeeded),
  ];
  const ending = await build.conclude(await sideBySide(loops, setup.signal), setup.signal);
  run.editor = null;
  await publisher.commitLessons();
  Object.assign(checkpoint.data, { workers: [], advancing: null });
  for (const bench of benches) if (bench.worker) bench.site.userFiles.close();
  return publisher.finish(ending);
}

/** One agent to the roster, which works at whichever bench its request comes from. */
function agentAcross(benches: Floor['benches'], member: Member, economical: Member | undefined): Agent {
  return {
    label: member.label,
    run(request, remaining, signal) {
      const { site, sandbox } = benches.find(({ worker }) => worker === request.worker) ?? benches[0];
      const agent = agentOf((request.economy && economical) || member, site.setup, {
        journal: site.journal,
        env: (role, taskId) => site.env(role, taskId),
        logFile: (name) => site.run.newFile(`${name}.log`),
        sandbox,
        commandTimeoutMs: () => Math.max(...benches.map(({ verification }) => verification.commandTimeoutMs)),
      });
      return agent.run(request, remaining, signal);
    },
  };
}
