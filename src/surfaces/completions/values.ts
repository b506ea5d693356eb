import type { CwdAndEnv } from '../../config/session.ts';
import { lineageOf, type Position, placeholderOf } from './position.ts';

export interface Candidate {
  value: string;
  about?: string;
}

/** Whether the shell should complete paths here, judged by the placeholder in the help, such as `<file>`. */
export function pathKindOf({ slot }: Position): 'files' | 'folders' | null {
  const placeholder = placeholderOf(slot);
  if (placeholder === 'folder') return 'folders';
  return placeholder === 'file' || placeholder === 'target' || placeholder === 'source' ? 'files' : null;
}

export async function valuesAt(position: Position, where: CwdAndEnv): Promise<Candidate[]> {
  const { slot, command } = position;
  if (!slot) return [];
  const everyFlag = lineageOf(command).flatMap(({ options }) => options);
  // `--review-engine` takes the same values as `--engine`.
  const described = slot.name().endsWith('-engine') ? everyFlag.find(({ long }) => long === '--engine') : slot;
  const fixed = slot.argChoices ?? choicesIn(described?.description ?? '');
  if (fixed.length > 0) return fixed.map((value) => ({ value }));
  try {
    // Commands and flags are completed without loading what reads a project.
    return (await import('./names.ts')).namesFor(position, where);
  } catch {
    // No project, or a plan that cannot be read. The command itself will say so.
    return [];
  }
}

/** The values of a flag that the config validates are listed only in its help text, as in `auto, on or off`. */
function choicesIn(description: string): string[] {
  const list = description.replace(/^only | \(.*?\)|,? or your own$/g, '');
  return /^[\w-]+(?:(?:, |,? or )[\w-]+)+$/.test(list) ? list.split(/,? or |, /) : [];
}
