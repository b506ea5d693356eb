import { KIRO } from './kiro.ts';
import type { CriterionStart, ListFormat, SpecLines } from './list-format.ts';
import { OPENSPEC } from './openspec.ts';
import { SPEC_KIT } from './spec-kit.ts';

/** The folders of the first two also match that of spec-kit, so it comes last. */
export const LIST_FORMATS: readonly ListFormat[] = [KIRO, OPENSPEC, SPEC_KIT];

const TASK_LIST = /(?:^|\/)tasks\.md$/i;

/** The folder of a `tasks.md`, or `null` for any other file. It is empty for the project's own folder. */
export function listFolderOf(path: string): string | null {
  return TASK_LIST.test(path) ? path.replace(TASK_LIST, '') : null;
}

/** The tool that wrote a plan, or `null` for a plan of any other kind. */
export function formatOf(path: string, text: string): ListFormat | null {
  const folder = listFolderOf(path);
  if (folder === null) return null;
  return LIST_FORMATS.find((format) => format.isList(text, format.folder.test(folder))) ?? null;
}

/** The criteria of a spec that one of the tools wrote, or `null` for a spec of any other kind. */
export function toolCriteriaIn(lines: SpecLines): CriterionStart[] | null {
  for (const format of LIST_FORMATS) {
    const found = format.criteriaIn(lines);
    if (found) return found;
  }
  return null;
}
