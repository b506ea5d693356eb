import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { shownPath } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { codeOf, UserError } from '../../errors.ts';
import { refuseOversize } from '../../formats/limits.ts';
import { mainEngine } from '../agents/engines.ts';
import { type Extension, readExtension, SKILL_FILE } from './extension.ts';

type Kind = Extension['kind'];

const PROJECT_FOLDERS = {
  skill: ['.claude/skills', '.opencode/skills', '.opencode/skill', '.codex/skills', '.agents/skills'],
  agent: ['.claude/agents', '.opencode/agents', '.opencode/agent', '.codex/agents'],
};
const FILE_TYPES = { skill: /\.md$/i, agent: /\.(md|toml)$/i };
const IGNORED = /^(\.|node_modules$|(readme|changelog|licen[cs]e|contributing|agents|claude)(\.[\w-]+)?\.md$)/i;
const MAX_DEPTH = 6;

interface Search {
  kind: Kind;
  root: string;
  /** Real paths, so that links neither loop nor show a file twice. */
  seen: Set<string>;
  byName: Map<string, Extension>;
  warnings: string[];
}

function addFile(search: Search, path: string, bytes: number): void {
  const shown = shownPath(search.root, path);
  refuseOversize('skill', shown, bytes);
  const extension = readExtension(search.kind, readFileSync(path, 'utf8'), shown);
  const key = extension.name.toLowerCase();
  if (!search.byName.has(key)) search.byName.set(key, extension);
}

function addFolder(search: Search, folder: string, depth: number): void {
  const names = readdirSync(folder).filter((name) => !IGNORED.test(name));
  // The other files in a skill's own folder are its resources, not more skills.
  const skillFile = search.kind === 'skill' && depth > 0 && names.find((name) => SKILL_FILE.test(name));
  for (const name of skillFile ? [skillFile] : names.sort()) add(search, join(folder, name), depth + 1);
}

function add(search: Search, path: string, depth: number): void {
  try {
    const real = realpathSync.native(path);
    if (search.seen.has(real)) return;
    search.seen.add(real);
    const stats = statSync(real);
    if (stats.isDirectory() && depth < MAX_DEPTH) addFolder(search, path, depth);
    if (stats.isFile() && FILE_TYPES[search.kind].test(path)) addFile(search, path, stats.size);
  } catch (error) {
    search.warnings.push(`Skipped a file: ${whySkipped(error, shownPath(search.root, path))}`);
  }
}

function whySkipped(error: unknown, shown: string): string {
  if (error instanceof UserError) return `${error.message} ${error.fix}`;
  const code = codeOf(error);
  if (code === undefined) throw error;
  return `${shown}: ${code === 'ENOENT' ? 'it is a link to nothing' : `it cannot be read (${code})`}.`;
}

/**
 * The project's skills or agents: those in the folder that the user set, or else those in the engine's own folder
 * and then in the other engines'. Of two with one name, the first counts.
 */
export function findExtensions(
  kind: Kind,
  { root, folder, nativeFolder }: { root: string; folder?: string; nativeFolder: string },
): { searched: string[]; found: Extension[]; warnings: string[] } {
  const wanted = folder === undefined ? [nativeFolder, ...PROJECT_FOLDERS[kind]] : [folder];
  const folders = [...new Set(wanted.map((path) => resolve(root, path)))];
  const search: Search = { kind, root, seen: new Set(), byName: new Map(), warnings: [] };
  for (const path of folders) {
    if (existsSync(path)) add(search, path, 0);
    else if (folder !== undefined) {
      const fix = `Create it, or change --${kind}s or "${kind}sDir".`;
      search.warnings.push(`The ${kind}s folder ${shownPath(root, path)} does not exist. ${fix}`);
    }
  }
  const searched = folders.map((path) => shownPath(root, path));
  return { searched, found: [...search.byName.values()], warnings: search.warnings };
}

/** Warns of each file that had to be skipped. */
export function searchExtensions(kind: Extension['kind'], setup: Setup): { searched: string[]; found: Extension[] } {
  const key = kind === 'skill' ? 'skillsDir' : 'agentsDir';
  const where = { root: setup.root, folder: setup.settings[key], nativeFolder: mainEngine(setup)[key] };
  const { warnings, ...result } = findExtensions(kind, where);
  for (const warning of warnings) setup.view.say('warning', warning);
  return result;
}
