import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeOf } from '../command.ts';
import { readIfPresent } from '../files.ts';
import { pnpmHome } from './caches.ts';

const IN_USE = /^\s*"?storeDir"?: *["']?(\/.*?)\/v\d+["']?,?\r?$/m;
const CONFIGURED = /^\s*(store-dir\s*=|storeDir:)/m;

/**
 * The store that pnpm would use for this repository without a sandbox, if it has to be told. Left alone, it sees the
 * repository as a disk of its own, makes a second store inside it, and refuses the `node_modules` that is there.
 */
export function pnpmStore(repository: string, env: Environment): string | undefined {
  const read = (folder: string, name: string) => readIfPresent(join(folder, name)) ?? '';
  const inUse = IN_USE.exec(read(repository, 'node_modules/.modules.yaml'))?.[1];
  if (inUse) return inUse;
  const usesPnpm =
    ['pnpm-lock.yaml', 'pnpm-workspace.yaml'].some((name) => existsSync(join(repository, name))) ||
    read(repository, 'package.json').includes('"pnpm@');
  const settings = [read(repository, '.npmrc'), read(repository, 'pnpm-workspace.yaml'), read(homeOf(env), '.npmrc')];
  return usesPnpm && !settings.some((text) => CONFIGURED.test(text)) ? join(pnpmHome(env), 'store') : undefined;
}
