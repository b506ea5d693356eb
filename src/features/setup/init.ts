import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { setupForMachine } from '../../checks/detect/this-machine.ts';
import { findProject, type Project, projectAt, projectFrom } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { requireOwnFilesCheckedOut } from '../../config/sparse-checkout.ts';
import { listSpecs } from '../../config/specs.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import { Git } from '../../git/git.ts';
import { listRemotes } from '../../git/remotes.ts';
import { initRepository } from '../../git/repository.ts';
import { isEngineInstalled, mainEngine } from '../../run/agents/engines.ts';
import { emptyPlan, PROMPT_NAMES, promptPath, shippedTemplate } from '../../run/briefing/prompts.ts';
import { writeWhole } from '../../system/files.ts';
import { githubWorkflow } from '../ci/workflow.ts';
import { chooseChecks } from './choose-checks.ts';
import { chooseMcpServers } from './choose-mcp-servers.ts';
import { composeGuide } from './guide.ts';

interface InitOptions {
  from?: string;
  ai: boolean;
  approve: boolean;
  ciSource?: string;
}

/** Writes whichever of vralphy's files the project lacks. It overwrites nothing. */
export async function init(session: Session, options: InitOptions): Promise<void> {
  if (options.approve && !session.dialogue && !session.flags.dryRun) {
    throw new UserError('--approve needs a terminal to ask in.', `Leave it out, and read ${LAYOUT.guide} afterwards.`);
  }
  const project = projectFrom(session.cwd, options.from ?? '.');
  mentionOuterProject(session, project, options);
  const setup = await withRepository(loadSetup(session, project));
  await requireOwnFilesCheckedOut(setup);
  const { root, view, config, flags } = setup;
  const { checks, summary, warnings } = await chooseChecks(setup);

  const wanted: Record<string, () => string | Promise<string>> = {
    ...(!config.file && { [LAYOUT.config]: () => composeConfig(setup, checks) }),
    [LAYOUT.guide]: () => composeGuide(setup, checks, options),
    ...Object.fromEntries(PROMPT_NAMES.map((name) => [promptPath(name), () => shippedTemplate(`prompts/${name}.md`)])),
    [setup.planSource.path]: () => emptyPlan(setup).text,
    ...(flags.ci === 'github' && githubWorkflow(setup, options.ciSource)),
  };
  const files = new Map<string, string>();
  for (const [path, compose] of Object.entries(wanted)) {
    if (!existsSync(join(root, path))) files.set(path, await compose());
  }
  if (setup.signal.aborted) return;

  const created = [...(existsSync(join(root, LAYOUT.specs)) ? [] : [`${LAYOUT.specs}/`]), ...files.keys()];
  if (!flags.dryRun) {
    mkdirSync(join(root, LAYOUT.specs), { recursive: true });
    for (const [path, text] of files) writeWhole(join(root, path), text);
  }
  for (const path of created) view.say('result', `${flags.dryRun ? 'would create' : 'created'}  ${path}`);
  if (created.length === 0) view.say('result', 'vralphy is set up here already. Nothing was changed.');
  const unsaved = config.file ? chosenByFlag(setup).map((key) => config.origins[key]) : [];
  if (unsaved.length > 0)
    view.say('warning', `${listed(unsaved)} is not saved, as there is a config. Edit ${config.file}`);
  view.say('result', `\n${summary}`);
  for (const warning of warnings) view.say('warning', warning);
  if (!flags.dryRun) view.say('result', `\nNext:\n${(await nextSteps(setup, options.from)).join('\n')}`);
}

/** A monorepo may hold several projects, but `init` in a subfolder is more often a slip, so it has to be meant. */
function mentionOuterProject({ view }: Session, { root }: Project, { from }: InitOptions): void {
  const outer = findProject(root).root;
  if (outer === root) return;
  const fact = `${root} is inside the vralphy project in ${outer}.`;
  if (from !== undefined) return view.say('note', `${fact} This is a second one, with a plan and checks of its own.`);
  throw new UserError(fact, 'Commands that you give here use that project. For a second one: vralphy init --from .');
}

async function withRepository(setup: Setup): Promise<Setup> {
  const { root, repository, dialogue, flags, env } = setup;
  if (
    repository ||
    flags.dryRun ||
    !(await dialogue?.confirm('This folder is not a git repository. Run git init?', true))
  )
    return setup;
  await initRepository(root, env);
  return { ...setup, ...projectAt(root), planSource: setup.planSource };
}

function chosenByFlag({ config }: Setup) {
  const keys = ['engine', 'planningModel', 'executorModel', 'reasoningEffort'] as const;
  return keys.filter((key) => config.origins[key].startsWith('--'));
}

async function composeConfig(setup: Setup, checks: readonly string[]): Promise<string> {
  const { settings, config, repository, dialogue, flags, env } = setup;
  const engine = mainEngine(setup);
  const isEngineChosen = !setup.engine && (config.origins.engine !== 'default' || isEngineInstalled(engine, setup));
  const canOfferPush =
    dialogue && repository && !flags.dryRun && (await listRemotes(new Git(repository, env))).length > 0;
  const push =
    canOfferPush &&
    (await dialogue.confirm('Push each verified commit? A push can deploy, and cannot be taken back.', false));
  const installs = setupForMachine(setup.root, env);
  const mcpServers = await chooseMcpServers(setup);
  const values = {
    ...(isEngineChosen && { engine: engine.name }),
    ...Object.fromEntries(chosenByFlag(setup).map((key) => [key, settings[key]])),
    checks,
    ...(installs.length > 0 && { setup: installs.length > 1 ? installs : installs[0] }),
    ...(mcpServers.length > 0 && { mcpServers }),
    push: Boolean(push),
  };
  // A short list goes on one line, as a project's formatter would have it.
  const inline = `"checks": [${checks.map((run) => JSON.stringify(run)).join(', ')}]`;
  const text = JSON.stringify(values, null, 2);
  return `${inline.length <= 76 ? text.replace(/"checks": \[\n.*?\n {2}\]/s, () => inline) : text}\n`;
}

async function nextSteps(setup: Setup, from: string | undefined): Promise<string[]> {
  const { repository, env, root } = setup;
  const engine = mainEngine(setup);
  const hasCommit = repository && (await new Git(repository, env).resolve('HEAD'));
  const steps = [
    from !== undefined && from !== '.' && [`cd ${quote(from)}`, ''],
    !repository && ['git init', 'vralphy works in a git repository'],
    !hasCommit && ['git add . && git commit', 'vralphy commits only what tasks change'],
    !isEngineInstalled(engine, setup) && [
      engine.install ?? `install ${engine.program}`,
      'or install another engine: vralphy engines',
    ],
    listSpecs(root).length === 0 && ['vralphy spec <topic>', `say what to build, or write ${LAYOUT.specs}/<topic>.md`],
    ['vralphy plan 3', 'turn the specs into tasks'],
    ['vralphy build', 'build and verify each task'],
  ].filter((step) => step !== false);
  const width = Math.max(...steps.map(([command = '', why]) => (why ? command.length : 0)));
  return steps.map(([command = '', why]) => `  ${command.padEnd(width)}  ${why}`.trimEnd());
}
