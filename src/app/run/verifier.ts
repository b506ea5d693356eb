import { join } from 'node:path';
import { checkFromCommand } from '../../config/schema.ts';
import { PROTECTED_PATHS } from '../../documents/layout.ts';
import { AcceptedFailures } from '../../gates/accepted-failures.ts';
import { CheckList } from '../../gates/check-list.ts';
import { Verifier, type VerifierPorts } from '../../gates/verifier.ts';
import type { Sandbox } from '../../system/sandbox.ts';
import type { Site } from './site.ts';

export interface Checking {
  checks: CheckList;
  accepted: AcceptedFailures;
  verifier: Verifier;
}

export function checkingAt(site: Site, sandbox: Sandbox | null, overrides: Partial<VerifierPorts> = {}): Checking {
  const { root, settings, redact } = site.setup;
  const { checks = new CheckList(root, settings.checks, checkFromCommand), accepted = new AcceptedFailures(root) } =
    overrides;
  const verifier = new Verifier({
    root,
    checks,
    accepted,
    redact,
    journal: site.journal,
    memory: site.checkpoint.data,
    env: (taskId) => site.env('build', taskId),
    logFile: (name) => site.run.newFile(`${name}.log`),
    confine: sandbox && ((command) => sandbox.wrap(command, { readOnly: protectedPaths(site), windsUp: false })),
    ...overrides,
  });
  return { checks, accepted, verifier };
}

/** Absolute paths that neither agents nor checks may write. */
export function protectedPaths({ places, setup }: Site): string[] {
  const paths = [
    ...PROTECTED_PATHS.map((path) => join(setup.root, path)),
    ...places.protected.map((path) => join(places.top, path)),
  ];
  return [...new Set(paths)];
}
