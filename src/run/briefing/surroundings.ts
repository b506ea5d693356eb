import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import type { SpecReader } from '../../features/build/brief.ts';
import { searchExtensions } from '../../features/setup/inventory.ts';
import { LAYOUT, specSpellings } from '../../formats/layout.ts';
import { isOversize, refuseOversize } from '../../formats/limits.ts';
import { looksSecret } from '../../git/file-kinds.ts';
import { readIfPresent } from '../../system/files.ts';
import type { Crew } from '../agents/engines.ts';
import { extensionIndex } from './extension-index.ts';
import type { Surroundings } from './sections.ts';

const EXTENSION_INDEX_CHARS = 1500;

/** The guide as it is at the time, and the skills and agents that bear on `about`. */
export function loadSurroundings(setup: Setup, crew: Crew): (about: string) => Omit<Surroundings, 'prompt'> {
  const unseen = (['skill', 'agent'] as const)
    .flatMap((kind) => searchExtensions(kind, setup).found)
    .filter(({ kind, path }) => !crew.every(({ engine }) => engine.findsItself(kind, path)));
  // An agent may edit the guide, so only the one that the run starts with has to be sound.
  readUserText(join(setup.root, LAYOUT.guide), LAYOUT.guide);
  return (about) => ({
    guide: readIfPresent(join(setup.root, LAYOUT.guide)),
    extensions: extensionIndex(unseen, about, EXTENSION_INDEX_CHARS),
  });
}

/** Paths from the project's folder, in order. */
export function listSpecs(root: string): string[] {
  const folder = join(root, LAYOUT.specs);
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter((name) => /\.(md|markdown|txt)$/i.test(name))
    .map((name) => `${LAYOUT.specs}/${name.replaceAll(sep, '/')}`)
    .filter((path) => {
      const stats = statSync(join(root, path), { throwIfNoEntry: false });
      refuseOversize('spec', path, stats?.size ?? 0);
      return stats?.isFile();
    })
    .sort();
}

/** An agent may have written the `spec:`, so nothing outside the repository, and no secret, is read for it. */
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
