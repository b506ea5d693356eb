// Finds the files that hold a project's secrets and that git does not track.

import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { bestEffort } from '../errors.ts';
import { readIfPresent } from '../system/files.ts';
import { hasSecretName, isInstalled, isRebuilt } from './file-kinds.ts';
import type { Git } from './git.ts';

/** An untracked folder can be of any size. Its shallowest entries are read first. */
const MOST_ENTRIES = 5000;
const MOST_ENTRIES_IF_BUILT = 200;

const MAY_HOLD_A_KEY = /^\.(npmrc|yarnrc\.yml)$|^secrets?\.(json|ya?ml|toml|ini)$|\.(pem|key|p8)$/i;
/** These count only where git ignores them. A new one that git does not ignore may be a task's work. */
const SETTINGS =
  /(secret|credential|config|settings|local|database|account|adminsdk|token|auth|keys?\b).*\.(json|ya?ml|toml|ini|cfg|conf|properties|txt)$|^\.?secrets?$|\.tfvars$/i;

/** Paths from the top of the repository. */
export async function untrackedSecretFiles(git: Git): Promise<string[]> {
  // With no option that excludes files, git lists the ignored ones too. It does not look inside submodules.
  const { stdout } = await git.attempt(['ls-files', '-z', '--others', '--directory']);
  const modules = readIfPresent(join(git.top, '.gitmodules'))?.match(/(?<=^\s*path = ).+/gm) ?? [];
  const paths = [...stdout.split('\0'), ...modules.map((path) => `${path}/`)].flatMap((path) =>
    path.endsWith('/') ? filesIn(git.top, path) : path,
  );
  const settings = paths.filter((path) => SETTINGS.test(basename(path)));
  const input = settings.join('\0');
  const ignored = input && (await git.attempt(['check-ignore', '--no-index', '-z', '--stdin'], { input })).stdout;
  return [...paths.filter(isSecretFile), ...ignored.split('\0').filter(Boolean)];
}

/** For a project with no git. Paths are from `root`. */
export function secretFilesUnder(root: string): string[] {
  return filesIn(root, '').filter(isSecretFile);
}

export function isSecretFile(path: string): boolean {
  return hasSecretName(path) || MAY_HOLD_A_KEY.test(basename(path));
}

/** `start` is empty or ends in `/`. Dependencies are left out. */
function filesIn(top: string, start: string): string[] {
  const most = isRebuilt(top, start) ? MOST_ENTRIES_IF_BUILT : MOST_ENTRIES;
  const files: string[] = [];
  const folders = [start];
  for (const folder of folders) {
    if (files.length + folders.length > most) break;
    if (basename(folder) === '.git' || isInstalled(top, `${folder}.`)) continue;
    for (const entry of bestEffort(() => readdirSync(join(top, folder), { withFileTypes: true })) ?? []) {
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else files.push(folder + entry.name);
    }
  }
  return files;
}
