import { channelProblem } from '../../../config/webhooks.ts';
import { UserError } from '../../../errors.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { findBrowser, INSTALL_A_BROWSER, whyNoBrowser } from '../../../system/find-browser.ts';
import { validateHooks } from '../validate-hooks.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, warning } from './finding.ts';

export async function diagnoseSandbox({ checkout }: DoctorContext): Promise<Finding> {
  const { state } = await (await checkout()).confinement();
  if (state.on) return ok('confines writes to the repository, temporary folders and package caches');
  return warning(`Runs are unconfined: ${state.why}.`, state.fix);
}

export function diagnoseBrowser({ setup }: DoctorContext): Finding {
  const { env } = setup();
  const program = findBrowser(env);
  if (program) return ok(program);
  // Most projects have no page, so this is not a warning, which would fail `--strict`.
  return { ...ok(`${whyNoBrowser(env)} An exam cannot judge web pages without one.`), fix: INSTALL_A_BROWSER };
}

export async function diagnoseHooks({ setup }: DoctorContext): Promise<Finding> {
  const hooks = await validateHooks(setup());
  const problems = hooks.flatMap(({ point, name, problem }) => (problem ? `${point} "${name}": ${problem}` : []));
  if (problems.length > 0) throw new UserError(problems.join('\n'), 'Fix them, under "hooks" in the config.');
  return ok(hooks.length > 0 ? counted(hooks.length, 'hook') : 'none');
}

export function diagnoseNotify({ setup }: DoctorContext): Finding {
  const { settings, webhookUrls, env } = setup();
  const obstacles = settings.notify.flatMap((channel) => channelProblem(channel, webhookUrls, env) ?? []);
  if (obstacles.length > 0) return warning(obstacles.join('\n'), null);
  return ok(listed(settings.notify.map(({ channel }) => channel)) || 'none');
}
