import { statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import type { Environment } from '../system/command.ts';
import { LEFT_BY_GIT } from '../system/repository.ts';
import { BOT_VARIABLES, type BotSettings, botSecrets, botSettings } from './bot.ts';
import { type Config, describeSettings, loadConfig, type Settings } from './load.ts';
import { type Project, projectOf } from './project.ts';
import { Secrets } from './secrets.ts';
import type { Session } from './session.ts';
import { secretsIn, type WebhookUrls, webhookUrls } from './webhooks.ts';

/** vralphy sets these for an agent or a hook. A vralphy that one of those starts must not pass them on. */
const LEFT_BY_A_RUN = ['VRALPHY_TASK_ID', 'VRALPHY_HOOK_POINT'];

/** A session with its project and settings. */
export interface Setup extends Session, Project {
  config: Config;
  settings: Settings;
  secrets: Secrets;
  /** Also replaces the values that `secrets` learns later. */
  redact: (text: string) => string;
  /** Taken out of `env`, so that no program inherits them. */
  webhookUrls: WebhookUrls;
  /** Its token is taken out of `env` too. */
  bot: BotSettings;
}

export function loadSetup(session: Session, project: Project = projectOf(session)): Setup {
  const { cwd, flags, view } = session;
  requireFolders(project.root);
  const config = loadConfig({
    root: project.root,
    cwd,
    configFlag: flags.config,
    flags,
    env: session.env,
    engines: session.engines,
  });
  for (const warning of config.warnings) view.say('warning', warning);
  if (flags.verbose) {
    for (const { key, value, origin } of describeSettings(config)) view.say('note', `${key}: ${value} (${origin})`);
  }
  return setupWith(session, project, config);
}

export function setupWith(session: Session & Partial<Setup>, project: Project, config: Config): Setup {
  const urls = session.webhookUrls ?? webhookUrls(config.settings.notify, session.env);
  const bot = session.bot ?? botSettings(session.env);
  const isLeftOver = (name: string) => LEFT_BY_GIT.test(name) || LEFT_BY_A_RUN.includes(name);
  const isSecret = (name: string) => urls.has(name) || name === BOT_VARIABLES.token;
  const env: Environment = Object.fromEntries(
    Object.entries(session.env).filter(([name]) => !isLeftOver(name) && !isSecret(name)),
  );
  // A loop's worktree gets a setup of its own, which must still know the secrets of the user's checkout.
  const secrets =
    session.secrets ??
    new Secrets(project, env, config.settings.allowSecrets, [...secretsIn(urls), ...botSecrets(bot)]);
  return {
    ...session,
    ...project,
    env,
    config,
    settings: config.settings,
    secrets,
    redact: secrets.redact,
    webhookUrls: urls,
    bot,
  };
}

function requireFolders(root: string): void {
  const isTaken = (path: string) => statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() === false;
  const taken = [LAYOUT.specs, LAYOUT.home, LAYOUT.prompts].find(isTaken);
  if (taken) throw new UserError(`${taken} is a file, and vralphy needs a folder of that name.`, 'Rename the file.');
}
