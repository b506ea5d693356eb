import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { detectChecks } from '../../checks/detect/index.ts';
import { findProject, projectFrom } from '../../config/project.ts';
import type { RalphlikeConfig } from '../../config/ralphlike.ts';
import { checkFromCommand } from '../../config/schema.ts';
import type { Session } from '../../config/session.ts';
import type { Setup } from '../../config/setup.ts';
import { command } from '../../config/values.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { counted } from '../../formats/wording.ts';
import { preflightEngines, resolveEngines, unsupportedOptions } from '../../run/agents/engines.ts';
import type { JobWithoutPlan } from '../../run/without-plan.ts';
import type { Words } from './arguments.ts';
import { missingProgram } from './commands.ts';
import { type LoopOptions, readFlag, readOptions } from './options.ts';
import { Prompt } from './prompt.ts';
import { inOurWords, readConfigs, setupFor } from './ralphlike-settings.ts';
import { findSource, type Stdin } from './source.ts';

export interface PromptRequest {
  /** The first positional word is the target. */
  words: Words;
  /** The long names of the command's flags. */
  flagNames: readonly string[];
  stdin: Stdin;
}

export interface PromptJob extends JobWithoutPlan {
  prompt: Prompt;
  options: LoopOptions;
  config: RalphlikeConfig | null;
}

const ASKS_TO_PUSH = /\bgit push\b|\b(and|then) push\b|^\W*push\b/im;

/** Everything that can refuse a run, before anything is written or spent. */
export async function prepareJob(given: Session, request: PromptRequest): Promise<{ setup: Setup; job: PromptJob }> {
  const { words, flagNames, stdin } = request;
  const [target, ...positional] = words.positional;
  const { projectDir } = given.flags;
  const project =
    typeof projectDir === 'string' ? projectFrom(given.cwd, projectDir, '--project-dir') : findProject(given.cwd);
  const source = await findSource(given, { root: project.root, target, stdin });
  const prompt = new Prompt(source, { needsAgent: inOurWords(given.flags).engine === undefined && !given.engine });
  const ours = { names: flagNames, flags: { ...given.flags, ...words.flags } };
  const flags = inOurWords(prompt.bind({ ...words, positional }, ours, project.root));
  if (target !== undefined && (flags.prompt ?? flags.promptFile) !== undefined)
    throw new UserError(`There are two prompts: ${source.shown}, and one given by a flag.`, 'Leave one out.');

  const { own, ralphlike: config } = readConfigs({ ...given, flags });
  const session = { ...given, flags: { ...flags, config: own } };
  const options = readOptions(session, source, config);
  const setup = withChecks(setupFor(session, project, { agent: prompt.ralph?.agent ?? null, config }), options);
  if (options.commit && !setup.repository) {
    throw new UserError(`${setup.root} is not in a git repository.`, 'Run git init there, or pass --no-commit.');
  }
  for (const missing of prompt.commands.flatMap((one) => missingProgram(one, setup) ?? [])) {
    if (!setup.flags.dryRun) throw missing;
    setup.view.say('warning', `A real run would stop here. ${missing.message}`);
  }
  const engines = await resolveEngines(setup);
  preflightEngines(engines, setup);
  const job: PromptJob = {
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

/** `--check` adds to the configured ones. With neither, `--until-green` takes those that can be detected. */
function withChecks(setup: Setup, { rules }: LoopOptions): Setup {
  const { flags, settings, root } = setup;
  const added = [flags.check ?? []].flat().flatMap((check) => readFlag({ check }, 'check', command) ?? []);
  if (rules.untilGreen && settings.checks.length + added.length === 0) {
    added.push(...detectChecks(root));
    const fix = `Name one with --check "npm test", or under "checks" in ${LAYOUT.config}.`;
    if (added.length === 0)
      throw new UserError('--until-green needs checks, and none is configured or can be detected here.', fix);
  }
  const further = added.filter((check) => !settings.checks.some(({ run }) => run === check));
  return { ...setup, settings: { ...settings, checks: [...settings.checks, ...further.map(checkFromCommand)] } };
}

function stopsOf({ ralph }: Prompt, { rules, pattern, stopScript }: LoopOptions): string[] {
  return [
    rules.untilGreen && 'green checks',
    ralph?.signal && 'the completion signal',
    pattern && `/${pattern.source}/`,
    stopScript && "the stop script's word",
    rules.runs !== null && counted(rules.runs, 'successful iteration'),
    rules.iterations !== null && counted(rules.iterations, 'iteration'),
  ].filter((text) => typeof text === 'string');
}

function warningsFor({ prompt, options, config, engines }: PromptJob, setup: Setup): string[] {
  const { root, flags, repository, settings } = setup;
  const { ralph, source, body } = prompt;
  const wishes = { resume: options.sharesContext, permissionMode: options.permissionMode };
  const isPassedOver = !config && source.kind === 'file' && existsSync(join(root, 'rl.config.json'));
  return [
    ...prompt.warnings,
    ...engines.flatMap((resolved) => unsupportedOptions(resolved, wishes)),
    isPassedOver && 'rl.config.json is not read unless you name it: -c rl.config.json',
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
