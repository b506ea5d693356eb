import { join } from 'node:path';
import { checkFromCommand } from '../../config/schema.ts';
import { PROTECTED_PATHS } from '../../documents/layout.ts';
import { AcceptedFailures } from '../../gates/accepted-failures.ts';
import { CheckList } from '../../gates/check-list.ts';
import { Verifier, type VerifierPorts } from '../../gates/verifier.ts';
import type { Site } from './site.ts';

export interface Checking {
  checks: CheckList;
  accepted: AcceptedFailures;
  verifier: Verifier;
}

export function checkingAt(site: Site, overrides: Partial<VerifierPorts> = {}): Checking {
  const { root, settings } = site.setup;
  const lists = {
    checks: new CheckList(root, settings.checks, checkFromCommand),
    accepted: new AcceptedFailures(root),
  };
  return { ...lists, verifier: new Verifier({ ...verifierPorts(site), ...lists, ...overrides }) };
}

export function verifierPorts(site: Site): Omit<VerifierPorts, 'checks' | 'accepted'> {
  const { setup, journal, sandbox } = site;
  return {
    root: setup.root,
    redact: setup.redact,
    journal,
    memory: site.checkpoint.data,
    env: (taskId) => site.env('build', taskId),
    logFile: (name) => site.run.newFile(`${name}.log`),
    confine: sandbox && ((command) => sandbox.wrap(command, { readOnly: protectedPaths(site) })),
  };
}

/** Absolute paths that neither agents nor checks may write. */
export function protectedPaths({ places, setup }: Site): string[] {
  const paths = [
    ...PROTECTED_PATHS.map((path) => join(setup.root, path)),
    ...places.protected.map((path) => join(places.top, path)),
  ];
  return [...new Set(paths)];
}
