import { relative } from 'node:path';
import { LAYOUT } from '../../documents/layout.ts';
import type { Verifier } from '../../gates/verifier.ts';
import type { Checkout } from '../../git/checkout.ts';
import { conflictGate } from '../../git/kept-work.ts';
import { leakGate } from '../../git/leaks.ts';
import type { Landing } from '../../kernel/ports.ts';
import type { Roster } from '../../kernel/roster.ts';
import type { Sandbox } from '../../system/sandbox.ts';
import type { Backlog } from '../../workflows/build/backlog.ts';
import { PlanCopy } from '../../workflows/build/plan-copy.ts';
import type { Route, Station, Verification } from '../../workflows/build/ports.ts';
import { Reviewer } from '../../workflows/build/reviewer.ts';
import type { Site } from '../run/site.ts';
import { specReader } from '../surroundings.ts';
import type { CommitRecord } from './publisher.ts';
import type { Readied } from './ready.ts';

/** The real things behind a station. */
export interface Bench {
  /** Absent in the user's own checkout. */
  worker?: number;
  site: Site;
  sandbox: Sandbox | null;
  checkout: Checkout;
  verification: Verification & Pick<Verifier, 'commandTimeoutMs' | 'unreported'>;
  route: Route;
  landing: Landing;
}

/** Where a run's tasks are built, and how it commits its own records. */
export interface Floor {
  benches: [Bench, ...Bench[]];
  commitRecord: CommitRecord;
  /** Adds a worker's bench to `benches`. Absent where the run works in the user's checkout. */
  openAnother?: () => Promise<Bench>;
}

export function stationOn(bench: Bench, main: Site, backlog: Backlog, readied: Readied, reviewers: Roster): Station {
  const { worker, site, checkout, verification, route } = bench;
  const { root, settings, secrets } = site.setup;
  const planPath = `${relative(main.setup.root, root)}/${LAYOUT.plan}`;
  return {
    journal: site.journal,
    checkpoint: site.checkpoint,
    workspace: checkout,
    planCopy: site === main ? backlog.real : new PlanCopy(main.run.planFile(planPath), backlog.plan),
    route,
    verification,
    firstGates: [conflictGate(root), leakGate(site.git, root, secrets)],
    request: (task, earlier) => ({ ...readied.request(task, earlier, site), worker }),
    reviewer: new Reviewer({
      mode: settings.review,
      roster: { ask: (request, signal) => reviewers.ask({ ...request, worker }, signal) },
      journal: site.journal,
      workspace: checkout,
      readSpec: specReader(main.setup),
      findTampering: async (change) => [
        ...verification.unreported,
        ...(await (
          await import('../../gates/tampering.ts')
        ).tamperingIn(change, root, readied.checking.checks.current, checkout)),
      ],
    }),
  };
}
