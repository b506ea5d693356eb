import { loadSetup } from '../../../config/setup.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { cleanup } from '../../../features/setup/cleanup.ts';
import { diagnose } from '../../../features/setup/doctor/doctor.ts';
import type { Diagnosis } from '../../../features/setup/doctor/finding.ts';
import { bugReportSummary } from '../../../features/setup/doctor/summary.ts';
import { init } from '../../../features/setup/init.ts';
import { spec } from '../../../features/setup/spec.ts';
import { tutorial } from '../../../features/setup/tutorial.ts';
import { validateHooks } from '../../../features/setup/validate-hooks.ts';
import { RunView } from '../../terminal/run-view.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import type { Handler } from '../context.ts';
import { reportEnding, sessionOf } from './session.ts';

/** Where the third column of `doctor` starts. */
const DETAIL_COLUMN = 20;

export const initCommand: Handler = async (context) => {
  const { from, ai, approve = false, ciSource } = context.flags;
  await init(sessionOf(context), { from, ai, approve, ciSource });
};

export const specCommand: Handler = (context) =>
  spec(sessionOf(context), { topic: context.args[0], from: context.flags.from });

export const tutorialCommand: Handler = async (context) =>
  reportEnding(await tutorial(sessionOf(context, new RunView())));

export const cleanupCommand: Handler = (context) => cleanup(sessionOf(context), context.flags);

export const doctorCommand: Handler = async (context) => {
  const { json, strict, live = false, check = [] } = context.flags;
  const session = sessionOf(context);
  const checks = await diagnose(session, { only: check, live, onDiagnosis: json ? () => {} : sayDiagnosis });
  const ok = checks.every(({ status }) => status !== 'problem' && !(strict && status === 'warning'));
  const summary = live ? bugReportSummary(checks, session.env) : undefined;
  if (json) sayJson({ ok, checks, summary });
  else if (summary) say('result', `\nFor a bug report:\n${summary}`);
  return ok ? EXIT.ok : EXIT.failed;
};

function sayDiagnosis({ status, name, detail, fix }: Diagnosis): void {
  say('result', table([[status.padEnd(7), name.padEnd(9), detail]]));
  // The fix is not wrapped, so that a command in it can be copied.
  if (fix) say('result', fix.replace(/^/gm, ' '.repeat(DETAIL_COLUMN)));
}

export const hooksCommand: Handler = async (context) => {
  const { json } = context.flags;
  try {
    const setup = loadSetup(sessionOf(context));
    const hooks = await validateHooks(setup);
    const ok = hooks.every(({ problem }) => problem === null);
    const rows = hooks.map(({ point, onFailure, name, problem }) =>
      problem ? ['problem', point, onFailure, `${name}\n${problem}`] : ['ok', point, onFailure, name],
    );
    if (json) sayJson({ ok, hooks, errors: [] });
    else say('result', table(rows) || 'There are no hooks. They go under "hooks" in the config.');
    return ok ? EXIT.ok : EXIT.usage;
  } catch (error) {
    if (json && error instanceof UserError)
      sayJson({ ok: false, hooks: [], errors: [`${error.message} ${error.fix}`] });
    throw error;
  }
};
