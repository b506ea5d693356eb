import { existsSync } from 'node:fs';
import { type Environment, withHome } from '../command.ts';
import type { Kept } from './credentials.ts';
import type { Service } from './known-credentials.ts';

/** A renewed token replaces the old one at the service, so a login that cannot store it is lost, for the user too. */
const TOKEN_FOLDERS: Partial<Record<Service, string[]>> = {
  // On macOS a program writes a keychain's file itself, and all the engines can keep their logins there.
  models: ['~/Library/Keychains'],
  aws: ['~/.aws/sso/cache', '~/.aws/cli/cache', '~/.aws/login/cache'],
  google: ['~/.config/gcloud'],
  azure: ['~/.azure'],
};

/** The folders, besides an engine's own, that its login writes to. */
export function loginFolders({ services = [] }: Kept, env: Environment): string[] {
  const moved: Partial<Record<Service, string>> = { google: env.CLOUDSDK_CONFIG, azure: env.AZURE_CONFIG_DIR };
  return services
    .flatMap((service) => moved[service] || (TOKEN_FOLDERS[service] ?? []))
    .map((path) => withHome(path, env))
    .filter((path) => existsSync(path));
}
