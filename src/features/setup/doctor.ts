import { join } from 'node:path';
import { repositoryOf } from '../../config/project.ts';
import { planObstacle, requirePlan } from '../../config/read-plan.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { listSpecs, specReader } from '../../config/specs.ts';
import { readUserText } from '../../config/user-text.ts';
import { channelProblem } from '../../config/webhooks.ts';
import { engineVersion } from '../../engines/registry.ts';
import { asUserError, EXIT, throwIfAny, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { didYouMean } from '../../formats/nearest.ts';
import { counted, listed } from '../../formats/wording.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { missingIdentity, signingWouldPrompt, unfinishedOperation } from '../../git/readiness.ts';
import { authorOf, gitVersion } from '../../git/repository.ts';
import { criteriaOf } from '../../plan/spec.ts';
import { planCountsText } from '../../plan/task-counts.ts';
import { engineContext, preflightEngines, resolveEngines, resolveReviewEngine } from '../../run/agents/engines.ts';
import { loadPrompt, PROMPT_NAMES } from '../../run/briefing/prompts.ts';
import { Run } from '../../run/run.ts';
import { withTempFolder } from '../../system/files.ts';
import { findBrowser, INSTALL_A_BROWSER, whyNoBrowser } from '../../system/find-browser.ts';
import { lockHolder } from '../../system/lock.ts';
import { classifyChanges, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import { type Checkout, openCheckout } from '../../workspace/checkout.ts';
import { MOST_GUIDE_LINES } from './briefs.ts';
import { validateHooks } from './validate-hooks.ts';

export interface Diagnosis {
  name: string;
  /** `skipped`: it depends on something that has a problem. */
  status: 'ok' | 'warning' | 'problem' | 'skipped';
  detail: string;
  fix: string | null;
}

type Finding = Omit<Diagnosis, 'name'>;

interface DoctorContext {
  setup: () => Setup;
  checkout: () => Promise<Checkout>;
  /** Returns the warnings since its last call. */
  warnings: () => string[];
}

const ok = (detail: string): Finding => ({ status: 'ok', detail, fix: null });
const skipped = (detail: string): Finding => ({ status: 'skipped', detail, fix: null });
const warning = (detail: string, fix: string | null): Finding => ({ status: 'warning', detail, fix });

/** Each diagnostic returns a finding, or throws the error that would stop a build. */
const DIAGNOSTICS: Record<string, (context: DoctorContext) => Finding | Promise<Finding>> = {
  config({ setup, warnings }) {
    const { file } = setup().config;
    const found = warnings();
    if (found.length > 0) return warning(found.join('\n'), null);
    return file ? ok(file) : warning('There is no config file, so the defaults hold.', 'Run: vralphy init');
  },
  async git({ checkout }) {
    const opened = await checkout();
    throwIfAny(unfinishedOperation(opened.git));
    const holder = lockHolder(repositoryOf(opened.setup).lockDir);
    if (holder) return ok(`a run (process ${holder}) is working here`);
    if (opened.checkpoint.data.inFlight)
      return warning('The last run was cut off mid-task.', 'Run vralphy build to go on.');
    const changes = await classifyChanges(opened);
    throwIfAny((opened.setup.settings.inPlace ? uncommittedObstacle(changes) : null) ?? unconfirmedObstacle(changes));
    return ok(`${await gitVersion(opened.git)}, on ${changes.status.branch ?? 'a detached HEAD'}`);
  },
  async identity({ checkout }) {
    const { git, setup } = await checkout();
    throwIfAny((await missingIdentity(git)) ?? (setup.flags.dryRun ? null : await signingWouldPrompt(git)));
    return ok(await authorOf(git));
  },
  async engines({ setup, warnings }) {
    const reviewer = await resolveReviewEngine(setup());
    const resolvedEngines = [...(await resolveEngines(setup())), ...(reviewer ? [reviewer] : [])];
    preflightEngines(resolvedEngines, setup());
    const place = engineContext(setup());
    const details = [...new Set(resolvedEngines.map(({ engine }) => engine))].map(async (engine) => {
      const [version, login] = await Promise.all([engineVersion(engine, place), engine.loginState(place)]);
      if (login.state === 'out')
        throw new UserError(`${engine.name}: ${login.detail}.`, `Run: ${engine.login}`, EXIT.failed);
      return `${engine.name} ${version ?? `(${engine.note ?? 'version unknown'})`}, ${login.detail}`;
    });
    const [detail, found] = [(await Promise.all(details)).join('\n'), warnings()];
    return found.length > 0 ? warning([detail, ...found].join('\n'), null) : ok(detail);
  },
  templates({ setup }) {
    const { root } = setup();
    for (const name of PROMPT_NAMES) loadPrompt(root, name);
    const lines = readUserText(join(root, LAYOUT.guide), LAYOUT.guide)?.trimEnd().split('\n').length;
    if (lines === undefined) return warning(`There is no ${LAYOUT.guide}.`, 'Run: vralphy init');
    if (lines <= MOST_GUIDE_LINES) return ok(`three prompts, and a guide of ${counted(lines, 'line')}`);
    return warning(
      `The guide has ${lines} lines, and goes into every brief.`,
      `Cut ${LAYOUT.guide} to ${MOST_GUIDE_LINES}.`,
    );
  },
  async plan({ setup, checkout }) {
    const plan = requirePlan(setup().root);
    const { landed } = await checkout();
    throwIfAny(planObstacle(plan, (id) => landed.has(id)));
    const readSpec = specReader(setup());
    const cited = new Set(
      plan.tasks.flatMap(({ state, specs }) => (state === 'done' ? [] : specs.map(({ path }) => path))),
    );
    const absent = [...cited].filter((path) => readSpec(path) === null);
    if (absent.length > 0)
      return warning(`Tasks cite specs that do not exist: ${listed(absent)}.`, 'Fix their spec: lines.');

    return ok(planCountsText(plan));
  },
  specs({ setup }) {
    const specs = listSpecs(setup().root);
    if (specs.length === 0) return warning('There is no spec.', 'Run: vralphy spec <topic>');
    const readSpec = specReader(setup());
    const unnumbered = specs.filter((path) => criteriaOf(readSpec(path) ?? '').length === 0);
    if (unnumbered.length === 0) return ok(`${counted(specs.length, 'spec')}, with numbered criteria`);
    return warning(
      `No numbered criteria in ${listed(unnumbered)}.`,
      'Add lines such as "- AC1: ...", or run: vralphy spec <topic>',
    );
  },
  async sandbox({ checkout }) {
    const { state } = await (await checkout()).confinement();
    if (state.on) return ok('confines writes to the repository, temporary folders and package caches');
    return warning(`Runs are unconfined: ${state.why}.`, state.fix);
  },
  browser({ setup }) {
    const { env } = setup();
    const program = findBrowser(env);
    if (program) return ok(program);
    // Most projects have no page, so this is not a warning, which would fail `--strict`.
    return { ...ok(`${whyNoBrowser(env)} An exam cannot judge web pages without one.`), fix: INSTALL_A_BROWSER };
  },
  async hooks({ setup }) {
    const hooks = await validateHooks(setup());
    const problems = hooks.flatMap(({ point, name, problem }) => (problem ? `${point} "${name}": ${problem}` : []));
    if (problems.length > 0) throw new UserError(problems.join('\n'), 'Fix them, under "hooks" in the config.');
    return ok(hooks.length > 0 ? counted(hooks.length, 'hook') : 'none');
  },
  notify({ setup }) {
    const { settings, webhookUrls, env } = setup();
    const obstacles = settings.notify.flatMap((channel) => channelProblem(channel, webhookUrls, env) ?? []);
    if (obstacles.length > 0) return warning(obstacles.join('\n'), null);
    return ok(listed(settings.notify.map(({ channel }) => channel)) || 'none');
  },
  async checks({ checkout }) {
    const opened = await checkout();
    if (opened.setup.flags.dryRun) return skipped('a dry run does not run them');
    if (lockHolder(repositoryOf(opened.setup).lockDir)) return skipped('a run is using them');
    if (unconfirmedObstacle(await classifyChanges(opened))) return skipped("the config may be an agent's");
    const { checks, accepted, red } = await withTempFolder(async (logs) => {
      // There is no run, and so no folder for the logs.
      const verifier = opened.createVerifier({
        logFolder: logs,
        found: await foundChecks(opened.git, opened.paths.prefix),
      });
      return {
        checks: verifier.checks,
        accepted: verifier.accepted,
        red: await verifier.baseline('uncommitted', opened.setup.signal),
      };
    });
    if (red)
      throw new UserError(red.summary, 'Fix that, let vralphy build fix it first, or pass it --accept-failures.');
    const but = accepted.names.length > 0 ? ` but for ${counted(accepted.names.length, 'accepted failure')}` : '';
    if (checks.current.length > 0) return ok(`passing${but}: ${listed(checks.current.map(({ name }) => name))}`);
    return warning(
      'There are none, so tasks would land unchecked.',
      `List your test command under "checks" in ${LAYOUT.config}.`,
    );
  },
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
