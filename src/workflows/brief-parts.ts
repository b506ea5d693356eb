import { LAYOUT } from '../documents/layout.ts';
import { fenced } from '../documents/wording.ts';

/** What every planning and building brief starts from. */
export interface Surroundings {
  /** The user's template, filled in. */
  prompt: string;
  guide: string | null;
  /** The skills and agents that the engine would not find itself. */
  extensions: string;
}

export function guideSection({ guide }: Pick<Surroundings, 'guide'>): string | null {
  return guide?.trim() ? `# The project's guide\n\nFrom \`${LAYOUT.guide}\`:\n${fenced(guide)}` : null;
}
