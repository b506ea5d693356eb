import { LAYOUT } from '../../formats/layout.ts';
import { fenced } from '../../formats/wording.ts';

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

export function extensionsSection({ extensions }: Pick<Surroundings, 'extensions'>): string | null {
  if (!extensions) return null;
  return `# Skills and agents

Read a skill's file when the work calls for its subject, or after failing twice at something that it covers. An agent's file is the instructions for a subagent, for a second opinion or a specialist's work.

${extensions}`;
}
