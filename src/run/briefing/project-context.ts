import { join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { fenced } from '../../formats/wording.ts';
import { readIfPresent } from '../../system/files.ts';
import type { EngineList } from '../agents/engines.ts';
import { extensionIndex } from './extension-index.ts';
import { searchExtensions } from './extensions.ts';

const EXTENSION_INDEX_CHARS = 1500;

/** What every planning and building brief starts from. */
export interface ProjectContext {
  /** The user's template, filled in. */
  prompt: string;
  guide: string | null;
  /** The skills and agents that the engine would not find itself. */
  extensions: string;
}

/** Returns a function that gives the current guide, and the skills and agents that are most relevant to `about`. */
export function loadProjectContext(
  setup: Setup,
  engines: EngineList,
): (about: string) => Omit<ProjectContext, 'prompt'> {
  const undiscovered = (['skill', 'agent'] as const)
    .flatMap((kind) => searchExtensions(kind, setup).found)
    .filter(({ kind, path }) => !engines.every(({ engine }) => engine.discovers(kind, path)));
  // An agent may edit the guide, so only the one that the run starts with has to be valid.
  readUserText(join(setup.root, LAYOUT.guide), LAYOUT.guide);
  return (about) => ({
    guide: readIfPresent(join(setup.root, LAYOUT.guide)),
    extensions: extensionIndex(undiscovered, about, EXTENSION_INDEX_CHARS),
  });
}

export function guideSection({ guide }: Pick<ProjectContext, 'guide'>): string | null {
  return guide?.trim() ? `# The project's guide\n\nFrom \`${LAYOUT.guide}\`:\n${fenced(guide)}` : null;
}

export function extensionsSection({ extensions }: Pick<ProjectContext, 'extensions'>): string | null {
  if (!extensions) return null;
  return `# Skills and agents

Read a skill's file when the work calls for its subject, or after failing twice at something that it covers. An agent's file is the instructions for a subagent, for a second opinion or a specialist's work.

${extensions}`;
}
