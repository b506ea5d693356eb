import type { Session } from '../../../config/session.ts';
import { asUserError, bestEffort, UserError } from '../../../errors.ts';
import { didYouMean } from '../../../formats/nearest.ts';
import { withTempFolder } from '../../../system/files.ts';
import { diagnoseBuild } from './build.ts';
import { diagnoseChecks } from './checks.ts';
import { type DoctorContext, doctorContext } from './context.ts';
import { diagnoseEngines } from './engines.ts';
import { type Diagnosis, type Finding, skipped } from './finding.ts';
import { diagnoseLive } from './live.ts';
import { diagnoseBrowser, diagnoseHooks, diagnoseNotify, diagnoseSandbox } from './machine.ts';
import { diagnoseConfig, diagnosePlan, diagnoseSpecs, diagnoseTemplates } from './own-files.ts';
import { diagnoseGit, diagnoseIdentity } from './repository.ts';

/** Each diagnostic returns a finding, or throws the error that would stop a build. */
type Diagnostic = (context: DoctorContext) => Finding | Promise<Finding>;

const DIAGNOSTICS: Record<string, Diagnostic> = {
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
  build: diagnoseBuild,
  checks: diagnoseChecks,
};

const DIAGNOSTIC_NAMES = Object.keys(DIAGNOSTICS);

interface DoctorOptions {
  only: readonly string[];
  /** Also pays for one call. */
  live: boolean;
  onDiagnosis: (diagnosis: Diagnosis) => void;
}

/** Examines everything, or only what is named. It sets up the build's worktree, and runs the project's checks there. */
export async function diagnose(session: Session, { only, live, onDiagnosis }: DoctorOptions): Promise<Diagnosis[]> {
  const unknown = only.find((name) => !DIAGNOSTIC_NAMES.includes(name));
  if (unknown !== undefined) {
    const fix = didYouMean(unknown, DIAGNOSTIC_NAMES) ?? `Use one of: ${DIAGNOSTIC_NAMES.join(', ')}.`;
    throw new UserError(`There is no check named "${unknown}".`, fix);
  }
  const chosen = Object.entries(DIAGNOSTICS).filter(([name]) => only.length === 0 || only.includes(name));
  const done: Diagnosis[] = [];
  if (live) {
    const enginesFailed = () => done.some(({ name, status }) => name === 'engines' && status === 'problem');
    chosen.push(['live', (context) => (enginesFailed() ? skipped('see engines') : diagnoseLive(context))]);
  }
  await withTempFolder(async (logs) => {
    const context = doctorContext(session, logs);
    try {
      for (const [name, examine] of chosen) {
        if (session.signal.aborted) break;
        const diagnosis = { name, ...(await findingOf(examine, context, done)) };
        done.push(diagnosis);
        onDiagnosis(diagnosis);
      }
    } finally {
      context.close();
    }
  });
  return done;
}

/** A problem that stops several diagnostics is reported by the first. */
async function findingOf(examine: Diagnostic, context: DoctorContext, earlier: readonly Diagnosis[]): Promise<Finding> {
  let finding: Finding;
  try {
    finding = await examine(context);
  } catch (thrown) {
    const error = asUserError(thrown);
    if (!error) throw thrown;
    finding = { status: 'problem', detail: error.message, fix: error.fix };
  }
  const detail = bestEffort(() => context.setup().redact(finding.detail)) ?? finding.detail;
  const cause = earlier.find((other) => other.status === 'problem' && other.detail === detail);
  return cause ? skipped(`see ${cause.name}`) : { ...finding, detail };
}
