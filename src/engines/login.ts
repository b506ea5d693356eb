// Works out which of the user's credentials an engine logs in with, from the settings that choose its provider.

import { basename, join } from 'node:path';
import { listAt, recordAt, textAt, valueAt } from '../formats/json.ts';
import { homeOf, userFolder, withHome } from '../system/command.ts';
import { type Kept, textOf } from '../system/sandbox/credentials.ts';
import type { Service } from '../system/sandbox/known-credentials.ts';
import { contains } from '../system/sandbox/rules.ts';
import { claudeSettings } from './claude/user-settings.ts';
import { userConfig } from './codex/user-config.ts';
import type { Call, Engine } from './engine.ts';
import { openCodeSettings } from './opencode/user-settings.ts';
import { jsonIn } from './settings-file.ts';

/** The words, in a provider's name or in a command that prints a key, which show that a service is used. */
const SIGNS: [Service, RegExp][] = [
  ['aws', /bedrock|mantle|kiro|\baws\b|_AWS\b/i],
  ['google', /vertex|gcloud/i],
  ['azure', /azure|foundry|\baz\b/i],
  ['github', /copilot|github-models|\bgh\b|\b(GITHUB|GH)_TOKEN\b/i],
  ['gpg', /\b(gpg2?|pass|gopass)\b/],
  ['vault', /\b(vault|op)\b/],
];
const PROVIDER_SWITCH = /^(CLAUDE_CODE|GOOGLE_GENAI)_USE_/;

const PROVIDERS_OF: Record<string, (call: Call, models: string[]) => unknown[]> = {
  claude: claudeProviders,
  codex: codexProviders,
  opencode: openCodeProviders,
};

/** The credentials that an engine keeps in the sandbox. */
export function loginOf(engine: Engine, call: Call): Kept {
  const program = basename(engine.program);
  const { args } = engine.invocation(call, '');
  const named = args.filter((word, at) => word.startsWith('--model=') || /^(--model|-m)$/.test(args[at - 1] ?? ''));
  const models = [...named, call.models.planning ?? [], call.models.executor ?? []].flat();
  const known = Object.hasOwn(PROVIDERS_OF, program) ? PROVIDERS_OF[program] : undefined;
  const providers = known?.(call, models) ?? [program, engine.note, ...models, ...switchedOn(call.env)];
  const text = providers.filter(Boolean).join('\n');
  const services = SIGNS.flatMap(([service, sign]) => (sign.test(text) ? service : []));
  return {
    // An unknown program may be a script that starts any of the known ones.
    services: ['models', ...services, ...(known ? [] : (['engines'] as const))],
    names: engine.stateFolders(call.env).filter((folder) => !contains(folder, homeOf(call.env))),
  };
}

function claudeProviders({ cwd, env }: Call): unknown[] {
  const settings = claudeSettings({ cwd, env });
  const helpers = settings.flatMap((each) => textAt(each, 'apiKeyHelper') ?? []);
  return [
    ...[env, ...settings.map((each) => recordAt(each, 'env'))].flatMap(switchedOn),
    ...helpers.flatMap((helper) => [helper, textOf(withHome(helper, env)).replace(/^\s*#.*/gm, '')]),
  ];
}

function codexProviders({ env }: Call): unknown[] {
  const config = userConfig(env);
  const profile = valueAt(config, 'profiles', textAt(config, 'profile') ?? '');
  const provider = textAt(profile, 'model_provider') ?? textAt(config, 'model_provider') ?? 'openai';
  return [provider, JSON.stringify(valueAt(config, 'model_providers', provider))];
}

/** With no model named, OpenCode takes the one in its settings, or else the last one used, or else any that it can. */
function openCodeProviders({ cwd, env, models: { planning } }: Call, models: string[]): unknown[] {
  const own = (variable: string, usual: string) => join(userFolder(env, variable, usual), 'opencode');
  const settings = openCodeSettings({ cwd, env });
  const configured = settings.flatMap((each) => textAt(each, 'model') ?? []);
  const ofAgents = settings.flatMap((each) => Object.values(recordAt(each, 'agent')));
  const chosen = [
    ...models,
    ...(planning ? [] : configured),
    ...ofAgents.flatMap((each) => textAt(each, 'model') ?? []),
  ];
  const providers = chosen.map((model) => model.split('/')[0]);
  if (planning || configured.length > 0) return providers;
  const [lastUsed] = listAt(jsonIn(join(own('XDG_STATE_HOME', '.local/state'), 'model.json')), 'recent');
  const logins = recordAt(jsonIn(join(own('XDG_DATA_HOME', '.local/share'), 'auth.json')));
  const available = [logins, ...settings.map((each) => recordAt(each, 'provider'))].flatMap(Object.keys);
  return [...providers, ...(lastUsed ? [textAt(lastUsed, 'providerID')] : available)];
}

function switchedOn(variables: Readonly<Record<string, unknown>>): string[] {
  const isOn = (name: string) => /^(1|true|yes|on)$/i.test(String(variables[name]));
  return Object.keys(variables).filter((name) => PROVIDER_SWITCH.test(name) && isOn(name));
}
