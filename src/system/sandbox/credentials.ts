// Invariant: a command that goes without the user's credentials still finds the settings that its tools need.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { type Command, type Environment, homeOf, withHome } from '../command.ts';
import {
  ADDRESS_VARIABLES,
  GIT_SETTINGS,
  SECRET_PATHS,
  SECRET_VARIABLES,
  SETTINGS_FILES,
  type Service,
  type SettingsFiles,
  withoutGitSecrets,
  withoutUrlLogins,
} from './known-credentials.ts';
import { contains, type Hidden, realPath } from './rules.ts';

const USUAL_PLACES: Record<string, string> = {
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_CACHE_HOME: '.cache',
};
const PUBLIC_SSH_FILE = /^(config|known_hosts.*|authorized_keys2?|allowed_signers|.*\.pub)$/;
const SSH_SETTINGS = /^\s*(Host|Match|Include)\s/im;
const NAMED_KEY = /^\s*(?:IdentityFile|signingKey)[\s=]+"?([~/][^"\n]*?)"?\s*$/gim;
/** What people set so that an SDK will talk to a local stand-in for the cloud. */
const PLACEHOLDER = /^(test|testing|dummy|fake|local|localstack|minioadmin)?$/i;

/** What a command keeps. */
export interface Kept {
  services?: readonly Service[];
  /** Absolute paths, with all that is below them, and names of variables. */
  names?: readonly string[];
}

interface Found {
  service: Service;
  path: string;
  /** The variable that names it. */
  source?: string;
  settings?: Omit<SettingsFiles, 'service' | 'paths'>;
}

/** The credentials that exist now and are not kept, by their real paths. */
export function hiddenPaths(env: Environment, repository: string, gitDirs: readonly string[], kept: Kept): Hidden[] {
  const home = realPath(homeOf(env));
  const settings = { withoutSecrets: withoutGitSecrets };
  const gitConfigs = gitDirs.map((gitDir): Found => ({ service: 'other', path: join(gitDir, 'config'), settings }));
  // To git, a hidden file of the project's would look changed, and a hook could commit it that way.
  const isProjects = (path: string) => contains(repository, path) && !contains(repository, home);
  const ofUser = usersCredentials(env).filter(({ path }) => !isProjects(realPath(path)));
  return [...ofUser, ...gitConfigs]
    .filter((found) => !isKept(found, kept))
    .flatMap((found) => bestEffort(() => asHidden(found)) ?? [])
    .filter(({ path }) => !contains(path, home) && !contains(path, repository));
}

/** Whether the user has opened any key that could sign a commit. */
export function keepsSigningKey(env: Environment, kept: Kept): boolean {
  return usersCredentials(env).some((found) => ['ssh', 'gpg'].includes(found.service) && isKept(found, kept));
}

/** The command's environment without the tokens that are not kept. */
export function withoutTokens({ env, cwd }: Command, repository: string, kept: Kept): Environment {
  // Yarn refuses to start if its settings name a variable that is not set, so such a one is left empty.
  const packageSettings = [cwd, repository, homeOf(env)]
    .flatMap((folder) => ['.npmrc', '.yarnrc.yml'].map((name) => textOf(join(folder, name))))
    .join('\n');
  const entries = Object.entries(env).flatMap(([name, value = '']): [string, string | undefined][] => {
    const service = SECRET_VARIABLES.find(([, names]) => names.test(name))?.[0];
    if (kept.names?.includes(name) || PLACEHOLDER.test(value)) return [[name, env[name]]];
    if (service && !kept.services?.includes(service)) return packageSettings.includes(`\${${name}`) ? [[name, '']] : [];
    if (name.startsWith('GIT_CONFIG_VALUE_') && /^authorization:/i.test(value)) return [[name, '']];
    return [[name, ADDRESS_VARIABLES.test(name) ? withoutUrlLogins(value) : value]];
  });
  return Object.fromEntries(entries);
}

function isKept({ service, path, source }: Found, { services = [], names = [] }: Kept): boolean {
  const opens = (name: string) => contains(name, path) || contains(realPath(name), realPath(path));
  return services.includes(service) || names.some((name) => (isAbsolute(name) ? opens(name) : name === source));
}

function asHidden({ path: named, settings }: Found): Hidden | undefined {
  const path = realPath(named);
  const stats = statSync(path);
  if (stats.isDirectory()) return settings ? undefined : { path, text: null };
  if (!stats.isFile() && !stats.isSocket()) return undefined;
  if (!settings) return { path, text: '' };
  const original = readFileSync(path, 'utf8');
  const text = settings.withoutSecrets(original);
  return text === original ? undefined : { path, text, variable: settings.variable, isNeeded: !settings.variable };
}

function usersCredentials(env: Environment): Found[] {
  const aws = entriesOf(join(homeOf(env), '.aws')).filter((path) => !/^(config|credentials)$/.test(basename(path)));
  const whole = Object.entries(SECRET_PATHS).flatMap(([service, places]) =>
    places.flatMap((place) => locate(place, env)).map((found) => ({ ...found, service: service as Service })),
  );
  return [
    ...whole,
    // A link in a hidden folder may lead out of it, as into a folder of dotfiles.
    ...whole.flatMap((found) => entriesOf(found.path, 'links').map((path) => ({ ...found, path }))),
    ...aws.map((path): Found => ({ service: 'aws', path })),
    ...sshKeys(env).map((path): Found => ({ service: 'ssh', path })),
    ...SETTINGS_FILES.flatMap(({ service, paths, ...settings }) =>
      paths.flatMap((place) => locate(place, env)).map((found) => ({ ...found, service, settings })),
    ),
  ].filter(({ path }) => existsSync(path));
}

/** A place as known-credentials.ts writes it. A variable may hold a list, as KUBECONFIG does. */
function locate(place: string, env: Environment): Pick<Found, 'path' | 'source'>[] {
  const [, source, rest = ''] = /^\$(\w+)(.*)$/.exec(place) ?? [];
  if (!source) return [{ path: withHome(place, env) }];
  const usual = USUAL_PLACES[source];
  const starts = [...(env[source]?.split(delimiter) ?? []), ...(usual ? [join(homeOf(env), usual)] : [])];
  return starts
    .map((start) => withHome(start, env))
    .filter((start) => isAbsolute(start))
    .map((start) => ({ path: join(start, rest), source }));
}

/** Whatever in `~/.ssh` is not known to be public, since a key can have any name, and the keys that settings name. */
function sshKeys(env: Environment): string[] {
  const files = filesBelow(join(homeOf(env), '.ssh'));
  const settings = files.filter((path) => basename(path) === 'config' || SSH_SETTINGS.test(textOf(path)));
  const named = [...settings, ...GIT_SETTINGS.flatMap((place) => locate(place, env).map(({ path }) => path))]
    .flatMap((path) => [...textOf(path).matchAll(NAMED_KEY)])
    .map(([, path = '']) => withHome(path.replace(/\.pub$/, ''), env));
  return [...files, ...named].filter((path) => !settings.includes(path) && !PUBLIC_SSH_FILE.test(basename(path)));
}

/** Links are followed, so the depth is limited in case they form a circle. */
function filesBelow(folder: string, depth = 4): string[] {
  return entriesOf(folder).flatMap((path) => {
    if (!bestEffort(() => statSync(path).isDirectory())) return [path];
    return depth > 1 ? filesBelow(path, depth - 1) : [];
  });
}

function entriesOf(folder: string, only?: 'links'): string[] {
  const entries = bestEffort(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => !only || entry.isSymbolicLink()).map(({ name }) => join(folder, name));
}

/** Empty for what is not a readable file. Reading a pipe would wait for ever. */
export function textOf(path: string): string {
  return bestEffort(() => (statSync(path).isFile() ? readFileSync(path, 'utf8') : '')) ?? '';
}
