import { relative } from 'node:path';
import type { Verifier } from '../../checks/verifier.ts';
import { specReader } from '../../config/specs.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { conflictGate } from '../../git/kept-work.ts';
import { leakIn } from '../../git/leaks.ts';
import type { EnginePool } from '../../kernel/engine-pool.ts';
import type { Agent } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { agentOf } from '../../run/agents/agent.ts';
import type { ResolvedEngine } from '../../run/agents/engines.ts';
import { enginePoolOf } from '../../run/start.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Site } from '../../workspace/site.ts';
import type { Backlog } from './backlog.ts';
import type { Job } from './job.ts';
import { PlanCopy } from './plan-copy.ts';
import type { Route, Station } from './ports.ts';
import { Reviewer } from './reviewer.ts';
import type { Build } from './workflow.ts';

/** A build's stations. They share one pool, so that a limit which one of them meets holds them all. */
export class Stations {
  readonly main: Site;
  readonly job: Job;
  readonly backlog: Backlog;
  readonly #builders: EnginePool;
  readonly #reviewers: EnginePool;
  readonly #sites = new Map<Site['worker'], Site>();
  readonly #verifiers: Verifier[] = [];

  constructor(main: Site, job: Job, backlog: Backlog) {
    const agentFor = (resolved: ResolvedEngine) => this.#agentFor(resolved);
    this.main = main;
    this.job = job;
    this.backlog = backlog;
    this.#builders = enginePoolOf(job.engines, agentFor, main.run);
    this.#reviewers = job.reviewer ? enginePoolOf([job.reviewer], agentFor, main.run) : this.#builders;
  }

  add(site: Site, workspace: Checkout, verifier: Verifier, route: Route): Station {
    const { main, job, backlog } = this;
    const { worker, journal, checkpoint, setup } = site;
    const planPath = `${relative(main.setup.root, setup.root)}/${LAYOUT.plan}`;
    this.#sites.set(worker, site);
    this.#verifiers.push(verifier);
    return {
      worker,
      journal,
      checkpoint,
      workspace,
      verifier,
      route,
      planCopy: worker ? new PlanCopy(main.run.planFile(planPath), backlog.plan) : backlog.real,
      firstGates: [conflictGate(setup.root), ({ files }) => leakIn(site.git, setup, files)],
      request: (task, earlier) => job.request(task, earlier, site),
      reviewer: new Reviewer({
        mode: setup.settings.review,
        ask: (request, signal) => this.#reviewers.ask({ ...request, worker }, signal),
        journal,
        workspace,
        readSpec: specReader(main.setup),
        async findTampering(change) {
          const { tamperingIn } = await import('../../checks/tampering.ts');
          const findings = await tamperingIn(change, setup.root, job.checking.checks.current, workspace);
          return [...verifier.unreported, ...findings];
        },
      }),
    };
  }

  /** Runs the kernel's loop at one station. */
  loopAt(build: Build, station: Station, signal: AbortSignal): Promise<Stop> {
    const { route: landing, worker } = station;
    return this.main.run.loop(build.workflowAt(station), { pool: this.#builders, landing, worker }, signal);
  }

  /** One agent to the pool, which works at whichever station its request comes from. */
  #agentFor(resolved: ResolvedEngine): Agent {
    return {
      label: resolved.label,
      run: (request, remaining, signal) => {
        const site = this.#sites.get(request.worker) ?? this.main;
        const chosen = (request.economy && this.job.economical.get(resolved)) || resolved;
        const commandTimeoutMs = () => Math.max(...this.#verifiers.map((verifier) => verifier.commandTimeoutMs));
        return agentOf(chosen, site.setup, { ...site, commandTimeoutMs }).run(request, remaining, signal);
      },
    };
  }
}
