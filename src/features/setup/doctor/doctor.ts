import type { Session } from '../../../config/session.ts';
import { loadSetup, type Setup } from '../../../config/setup.ts';
import { asUserError, UserError } from '../../../errors.ts';
import { didYouMean } from '../../../formats/nearest.ts';
import { Run } from '../../../run/run.ts';
import { type Checkout, openCheckout } from '../../../workspace/checkout.ts';
import { diagnoseChecks } from './checks.ts';
import { diagnoseEngines } from './engines.ts';
import { type Diagnosis, type DoctorContext, type Finding, skipped } from './finding.ts';
import { diagnoseBrowser, diagnoseHooks, diagnoseNotify, diagnoseSandbox } from './machine.ts';
import { diagnoseConfig, diagnosePlan, diagnoseSpecs, diagnoseTemplates } from './own-files.ts';
import { diagnoseGit, diagnoseIdentity } from './repository.ts';

/** Each diagnostic returns a finding, or throws the error that would stop a build. */
const DIAGNOSTICS: Record<string, (context: DoctorContext) => Finding | Promise<Finding>> = {
  config: diagnoseConfig,
  git: diagnoseGit,
  identity: diagnoseIdentity,
  engines: diagnoseEngines,
  templates: diagnoseTemplates,
  plan: diagnosePlan,
  specs: diagnoseSpecs,
  sandbox: diagnoseSandbox,
  browser: diagnoseBrowser,
  hooks: diagnoseHooks,
  notify: diagnoseNotify,
  checks: diagnoseChecks,
};

const DIAGNOSTIC_NAMES = Object.keys(DIAGNOSTICS);

/** Examines everything, or only what is named. It changes nothing of its own, but does run the project's checks. */
export async function* diagnose(session: Session, only: readonly string[]): AsyncGenerator<Diagnosis> {
  const unknown = only.find((name) => !DIAGNOSTIC_NAMES.includes(name));
  if (unknown !== undefined) {
    const fix = didYouMean(unknown, DIAGNOSTIC_NAMES) ?? `Use one of: ${DIAGNOSTIC_NAMES.join(', ')}.`;
    throw new UserError(`There is no check named "${unknown}".`, fix);
  }
  const context = contextFor(session);
  const reported = new Map<string, string>();
  for (const [name, examine] of Object.entries(DIAGNOSTICS)) {
    if (session.signal.aborted || (only.length > 0 && !only.includes(name))) continue;
    try {
      yield { name, ...(await examine(context)) };
    } catch (thrown) {
      const error = asUserError(thrown);
      if (!error) throw thrown;
      const cause = reported.get(error.message);
      if (!cause) reported.set(error.message, name);
      yield cause
        ? { name, ...skipped(`see ${cause}`) }
        : { name, status: 'problem', detail: error.message, fix: error.fix };
    }
  }
}

function contextFor(session: Session): DoctorContext {
  const warnings: string[] = [];
  const say: Session['view']['say'] = (level, text) =>
    level === 'warning' ? void warnings.push(text) : session.view.say(level, text);
  let loaded: Setup | undefined;
  let opened: Promise<Checkout> | undefined;
  const setup = () => (loaded ??= loadSetup({ ...session, view: { ...session.view, say } }));
  return { setup, checkout: () => (opened ??= openCheckout(new Run(setup()))), warnings: () => warnings.splice(0) };
}
