import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { LAYOUT, specSpellings } from '../formats/layout.ts';
import { isOversize, refuseOversize } from '../formats/limits.ts';
import { looksSecret } from '../git/file-kinds.ts';
import type { Setup } from './setup.ts';

/** The text of the spec that a task cites, or `null` if there is none that may be read. */
export type SpecReader = (path: string) => string | null;

export function isSpecName(name: string): boolean {
  return /\.(md|markdown|txt)$/i.test(name);
}

/** The specs' paths, relative to the project's folder and sorted. */
export function listSpecs(root: string): string[] {
  const folder = join(root, LAYOUT.specs);
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter(isSpecName)
    .map((name) => `${LAYOUT.specs}/${name.replaceAll(sep, '/')}`)
    .filter((path) => {
      const stats = statSync(join(root, path), { throwIfNoEntry: false });
      refuseOversize('spec', path, stats?.size ?? 0);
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
