import { AcceptedFailures } from '../checks/accepted-failures.ts';
import { CheckList } from '../checks/check-list.ts';
import { Verifier, type VerifierPorts } from '../checks/verifier.ts';
import { checkFromCommand } from '../config/schema.ts';
import { blankMemory } from '../kernel/checkpoint.ts';
import type { Ground } from '../run/run.ts';

export interface Checking {
  checks: CheckList;
  accepted: AcceptedFailures;
  verifier: Verifier;
}

/** A pass outlasts the process only where `memory` is the checkpoint's. */
export function checkingAt(ground: Ground, overrides: Partial<VerifierPorts> = {}): Checking {
  const { root, settings } = ground.setup;
  const lists = {
    checks: new CheckList(root, settings.checks, checkFromCommand),
    accepted: new AcceptedFailures(root),
  };
  return { ...lists, verifier: new Verifier({ ...verifierPorts(ground), ...lists, ...overrides }) };
}

export function verifierPorts(ground: Ground): Omit<VerifierPorts, 'checks' | 'accepted'> {
  const { setup, journal, logFile, sandbox, readOnly } = ground;
  return {
    root: setup.root,
    redact: setup.redact,
    journal,
    logFile,
    memory: blankMemory(),
    env: (taskId) => ground.env('build', taskId),
    confine: sandbox && ((command) => sandbox.wrap(command, { readOnly })),
  };
}
