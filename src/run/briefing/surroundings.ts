import { join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { readIfPresent } from '../../system/files.ts';
import type { EngineList } from '../agents/engines.ts';
import { extensionIndex } from './extension-index.ts';
import { searchExtensions } from './extensions.ts';
import type { Surroundings } from './sections.ts';

const EXTENSION_INDEX_CHARS = 1500;

/** The guide as it is at the time, and the skills and agents that bear on `about`. */
export function loadSurroundings(setup: Setup, engines: EngineList): (about: string) => Omit<Surroundings, 'prompt'> {
  const unseen = (['skill', 'agent'] as const)
    .flatMap((kind) => searchExtensions(kind, setup).found)
    .filter(({ kind, path }) => !engines.every(({ engine }) => engine.discovers(kind, path)));
  // An agent may edit the guide, so only the one that the run starts with has to be sound.
  readUserText(join(setup.root, LAYOUT.guide), LAYOUT.guide);
  return (about) => ({
    guide: readIfPresent(join(setup.root, LAYOUT.guide)),
    extensions: extensionIndex(unseen, about, EXTENSION_INDEX_CHARS),
  });
}
