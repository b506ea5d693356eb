import { listed } from '../../formats/wording.ts';
import { loopAt } from '../../journal/find-runs.ts';
import { note } from '../../kernel/events.ts';
import type { Stop } from '../../kernel/stop.ts';
import { landInPlace } from '../../landing/landing.ts';
import type { Plan } from '../../plan/parse.ts';
import { openingOf } from '../../run/start.ts';
import type { Changes } from '../../workspace/changes.ts';
import { Checkout } from '../../workspace/checkout.ts';
import type { Site } from '../../workspace/site.ts';
import { ReportSaver } from '../report/report-saver.ts';
import { Backlog } from './backlog.ts';
import { recordQuestions } from './endings.ts';
import type { Job } from './job.ts';
import { editLive, keepAnswer } from './live-edit.ts';
import { inPlace } from './ports.ts';
import { Publisher } from './publisher.ts';
import { recordsOn } from './records.ts';
import { Stations } from './stations.ts';
import { Workers } from './workers.ts';
import { Build } from './workflow.ts';

/** Runs a build, with its journal and its report, from this plan and this state of the tree. */
export async function conductBuild(site: Site, job: Job, plan: Plan, changes: Changes): Promise<Stop> {
  const { setup, run, checkpoint, userFiles } = site;
  const { engines, checking, limits, sandbox } = job;
  const opening = openingOf(setup, {
    workflow: 'build',
    loop: loopAt(setup, setup.env)?.id,
    branch: changes.status.branch,
    push: job.push !== null,
    workers: job.workers || undefined,
    firstTry: job.economical.get(engines[0])?.label,
    engines,
    checking,
    plan,
    limits,
    sandbox,
  });
  const saver = new ReportSaver(run.folder, setup);
  run.listeners.push((entry) => saver.observe(entry));
  let backlog: Backlog | undefined;
  async function buildAll(): Promise<Stop> {
    const isLanded = (id: string) => site.landed.has(id);
    const ports = { journal: run, checkpoint, redact: setup.redact, planFile: run.planFile(), isLanded };
    backlog = new Backlog(plan, { ...ports, scope: job.scope });
    const ending = await work(site, job, backlog, changes);
    userFiles.audit();
    checkpoint.save();
    userFiles.close();
    return ending;
  }
  const sumUp = () => recordQuestions(run, backlog?.plan ?? plan);
  return run.conduct(opening, buildAll, sumUp).finally(() => saver.close());
}

/** Wires the build workflow to the real checkout, engines and checks, and runs the kernel's loop at each station. */
async function work(site: Site, job: Job, backlog: Backlog, changes: Changes): Promise<Stop> {
  const { setup, run, checkpoint } = site;
  const stations = new Stations(site, job, backlog);
  const checkout = takeOver(site, changes, job.workers === 0);
  const home = stations.add(site, checkout, job.checking.verifier, inPlace(landInPlace(checkout, site)));
  const workers = job.workers > 0 ? new Workers(stations, home, changes.status.ignored) : null;
  const first = (await workers?.open()) ?? home;
  const records = recordsOn(workers ?? checkout, site, job.checking.accepted);
  const publisher = job.push && new Publisher(site, job.push, checkout.branch);
  const ports = { ...records, backlog, checkpoint, publisher, runId: run.id, journal: run, redact: setup.redact };
  const build = new Build(first, ports);
  run.editor = (edit) => editLive(edit, site, backlog, build);
  run.asks.keep = (...exchange) => keepAnswer(site, backlog, ...exchange);

  const last = await (workers ? workers.work(build, first) : stations.loopAt(build, home, setup.signal));
  const ending = await build.conclude(last, setup.signal);
  run.editor = null;
  await records.commitLessons();
  workers?.close();
  return publisher?.finish(run.control.explain(ending), build.upkeep) ?? ending;
}

/** The user's own checkout, with their files copied aside. */
function takeOver(site: Site, { status, partial, overlooked }: Changes, runsChecksHere: boolean): Checkout {
  const { underway } = site.checkpoint.data;
  const files = Object.keys(partial);
  if (underway) underway.work = partial;
  if (underway && files.length > 0) {
    note(site.run, `Going on with ${underway.taskId} from its partial work: ${listed(files)}.`);
  }
  site.userFiles.copyAside(status, new Set(files), overlooked);
  const checkout = new Checkout(site, { base: status.head ?? 'HEAD', branch: status.branch });
  if (runsChecksHere)
    checkout.leftOut.nameUntracked(status.entries.filter(({ path }) => !Object.hasOwn(partial, path)));
  return checkout;
}
