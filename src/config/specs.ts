import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { isWithin, LAYOUT, specSpellings } from '../formats/layout.ts';
import { isOversize, refuseOversize } from '../formats/limits.ts';
import { looksSecret } from '../git/file-kinds.ts';
import type { Plan } from '../plan/parse.ts';
import { formatOf } from '../plan/tools/formats.ts';
import { readIfPresent } from '../system/files.ts';
import type { Setup } from './setup.ts';

/** The text of the spec that a task cites, or `null` if there is none that may be read. */
export type SpecReader = (path: string) => string | null;

export function isSpecName(name: string): boolean {
  return /\.(md|markdown|txt)$/i.test(name);
}

/** The specs' paths, relative to the project's folder and sorted. With none in `specs/`, they are Kiro's and OpenSpec's. */
export function listSpecs(root: string): string[] {
  const own = ownSpecs(root);
  return own.length > 0 ? own : toolsSpecs(root);
}

export function allSpecs(root: string): string[] {
  return [...ownSpecs(root), ...toolsSpecs(root)];
}

/** A tool's list answers only for the specs of its own feature or change. */
export function specsOfPlan(root: string, { list }: Plan): string[] {
  if (!list) return listSpecs(root);
  const cited = list.folder + list.format.spec;
  if (!isSpecName(cited)) return filesIn(root, cited);
  return specSpellings(cited)
    .filter((path) => existsSync(join(root, path)))
    .slice(0, 1);
}

/** In a spec-kit feature, only `spec.md` says what is required. The rest are its designs and tasks. */
function ownSpecs(root: string): string[] {
  const files = filesIn(root, LAYOUT.specs);
  const isFeature = (spec: string) => {
    const tasks = posix.join(spec, '../tasks.md');
    return existsSync(join(root, '.specify')) || formatOf(tasks, readIfPresent(join(root, tasks)) ?? '') !== null;
  };
  const features = files.filter((path) => /^[^/]+\/[^/]+\/(?:spec|requirements)\.md$/.test(path) && isFeature(path));
  return files.filter(
    (path) =>
      features.includes(path) ||
      !isWithin(
        path,
        features.map((spec) => posix.dirname(spec)),
      ),
  );
}

function toolsSpecs(root: string): string[] {
  const patterns = ['.kiro/specs/**/{requirements,bugfix}.md', 'openspec/{specs,changes/*/specs}/**/spec.md'];
  const isUsed = ['.kiro', 'openspec'].some((folder) => existsSync(join(root, folder)));
  return isUsed ? globSync(patterns, { cwd: root }).sort() : [];
}

function filesIn(root: string, path: string): string[] {
  const folder = join(root, path);
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter(isSpecName)
    .map((name) => `${path}/${name.replaceAll(sep, '/')}`)
    .filter((file) => {
      const stats = statSync(join(root, file), { throwIfNoEntry: false });
      refuseOversize('spec', file, stats?.size ?? 0);
      return stats?.isFile();
    })
    .sort();
}

/** An agent may have written a task's `spec:` line, so the reader refuses secrets and files outside the repository. */
export function specReader({ root, repository }: Setup): SpecReader {
  const top = repository?.top ?? root;
  return (cited) => {
    const spellings = specSpellings(cited).map((path) => join(root, path));
    const file = spellings.find((path) => existsSync(path) && statSync(path).isFile());
    if (!file || isOversize('spec', statSync(file).size)) return null;
    const fromTop = relative(top, realpathSync(file));
    return /^(\.\.|\.git)[\\/]/.test(fromTop) || looksSecret(top, fromTop) ? null : readFileSync(file, 'utf8');
  };
}
