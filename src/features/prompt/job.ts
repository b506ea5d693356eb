import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { detectChecks } from '../../checks/detect/index.ts';
import { findProject, projectFrom } from '../../config/project.ts';
import type { RalphlikeConfig } from '../../config/ralphlike.ts';
import type { Session } from '../../config/session.ts';
import type { Setup } from '../../config/setup.ts';
import { command } from '../../config/values.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { counted } from '../../formats/wording.ts';
import { preflightEngines, resolveEngines, unsupportedOptions } from '../../run/agents/engines.ts';
import { type JobWithoutPlan, withExtraChecks } from '../../run/without-plan.ts';
import type { RunArguments } from './arguments.ts';
import { missingProgram } from './commands.ts';
import { type LoopOptions, readFlag, readOptions } from './options.ts';
import type { Prompt } from './prompt.ts';
import { bindPrompt } from './prompt.ts';
import { loadPromptSetup, normalizeFlags, readConfigs } from './ralphlike-settings.ts';
import { SessionFolder } from './session-folder.ts';
import { findSource, ralphName, type Stdin } from './source.ts';

export interface PromptRequest {
  /** The first positional argument is the target. */
  args: RunArguments;
  /** The long names of the command's flags. */
  flagNames: readonly string[];
  stdin: Stdin;
}

export interface PromptJob extends JobWithoutPlan {
  prompt: Prompt;
  options: LoopOptions;
  config: RalphlikeConfig | null;
  /** What scripts and commit messages call the run: its session, else its RALPH.md or prompt file. */
  name: string;
  sessionFolder: SessionFolder | null;
}

const ASKS_TO_PUSH = /\bgit push\b|\b(and|then) push\b|^\W*push\b/im;

/** Reads and validates all that a run needs, so that a mistake is refused before anything is written or spent. */
export async function prepareJob(given: Session, request: PromptRequest): Promise<{ setup: Setup; job: PromptJob }> {
  const { args, flagNames, stdin } = request;
  const [target, ...positional] = args.positional;
  const { projectDir } = given.flags;
  const project =
    typeof projectDir === 'string' ? projectFrom(given.cwd, projectDir, '--project-dir') : findProject(given.cwd);
  const source = await findSource(given, { root: project.root, target, stdin });
  const needsAgent = normalizeFlags(given.flags).engine === undefined && !given.engine;
  const ours = { names: flagNames, flags: { ...given.flags, ...args.flags } };
  const { prompt, ...bound } = bindPrompt(source, { ...args, positional }, ours, { needsAgent, root: project.root });
  const flags = normalizeFlags(bound.flags);
  if (target !== undefined && (flags.prompt ?? flags.promptFile) !== undefined)
    throw new UserError(`There are two prompts: ${source.shown}, and one given by a flag.`, 'Leave one out.');

  const { own, ralphlike: config } = readConfigs({ ...given, flags });
  const session = { ...given, flags: { ...flags, config: own } };
  const options = readOptions(session, source, config);
  const setup = withChecks(loadPromptSetup(session, project, { agent: prompt.ralph?.agent ?? null, config }), options);
  if (options.commit && !setup.repository) {
    throw new UserError(`${setup.root} is not in a git repository.`, 'Run git init there, or pass --no-commit.');
  }
  for (const missing of prompt.commands.flatMap((one) => missingProgram(one, setup) ?? [])) {
    if (!setup.flags.dryRun) throw missing;
    setup.view.say('warning', `A real run would stop here. ${missing.message}`);
  }
  const engines = await resolveEngines(setup);
  await preflightEngines(engines, setup);
  const { sessionName } = options;
  const { file } = source;
  const job: PromptJob = {
    name: sessionName ?? (file ? (prompt.ralph ? ralphName(file) : basename(file)) : 'prompt'),
    sessionFolder: sessionName === null ? null : new SessionFolder(setup, sessionName, config),
    prompt,
    options,
    config,
    engines,
    workflow: 'run',
    subject: source.shown === '--prompt' ? 'a prompt' : source.shown,
    stops: stopsOf(prompt, options),
    heartbeatMs: options.heartbeatMs,
    attempts: null,
  };
  for (const warning of warningsFor(job, setup)) setup.view.say('warning', warning);
  return { setup, job };
}

/** `--check` adds to the configured ones. If there are none at all, `--until-green` uses those that can be detected. */
function withChecks(setup: Setup, { rules }: LoopOptions): Setup {
  const { flags, settings, root } = setup;
  const added = [flags.check ?? []].flat().flatMap((check) => readFlag({ check }, 'check', command) ?? []);
  if (rules.untilGreen && settings.checks.length + added.length === 0) {
    added.push(...detectChecks(root));
    const fix = `Name one with --check "npm test", or under "checks" in ${LAYOUT.config}.`;
    if (added.length === 0)
      throw new UserError('--until-green needs checks, and none is configured or can be detected here.', fix);
  }
  return withExtraChecks(
    setup,
    added.map((command) => ({ command })),
  );
}

function stopsOf({ ralph }: Prompt, { rules, pattern, stopScript }: LoopOptions): string[] {
  return [
    rules.untilGreen && 'green checks',
    ralph?.signal && 'the completion signal',
    pattern && `/${pattern.source}/`,
    stopScript && 'a passing stop script',
    rules.runs !== null && counted(rules.runs, 'successful iteration'),
    rules.iterations !== null && counted(rules.iterations, 'iteration'),
  ].filter((text) => typeof text === 'string');
}

function warningsFor({ prompt, options, config, engines }: PromptJob, setup: Setup): string[] {
  const { root, flags, repository, settings } = setup;
  const { ralph, source, body } = prompt;
  const requested = { resume: options.sharesContext, permissionMode: options.permissionMode };
  const isConfigIgnored = !config && source.kind === 'file' && existsSync(join(root, 'rl.config.json'));
  return [
    ...prompt.warnings,
    ...engines.flatMap((resolved) => unsupportedOptions(resolved, requested)),
    isConfigIgnored && 'rl.config.json is not read unless you name it: -c rl.config.json',
    repository &&
      !flags.push &&
      ASKS_TO_PUSH.test(body) &&
      'The prompt speaks of pushing, which agents may do only with --push.',
    ralph?.signal &&
      !body.includes(ralph.signal) &&
      `The prompt never tells the agent to print <promise>${ralph.signal}</promise>.`,
    options.commit &&
      settings.checks.length === 0 &&
      `Commits are unchecked, since ${LAYOUT.config} names no "checks".`,
  ].filter((text) => typeof text === 'string');
}
