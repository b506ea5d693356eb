import { applyEdits, modify } from 'jsonc-parser';
import { parseJson } from '../../formats/json.ts';
import type { Sides } from '../../git/conflicts.ts';
import { compare, editsFor, isSorted } from './values.ts';

/** Merges by key, and keeps the layout of the landed side. `null` if that cannot be done. */
export function mergeJson(sides: Sides, { onlyAdditions = false } = {}): string | null {
  const [base, landed, work] = [sides.base, sides.landed, sides.work].map(parseJson);
  const isReadable = landed !== undefined && work !== undefined && (base !== undefined || sides.base === '');
  const edits = isReadable ? editsFor({ base, landed, work }) : null;
  if (!edits || (onlyAdditions && edits.some(({ isAddition }) => !isAddition))) return null;

  const indent = /^[ \t]+(?=\S)/m.exec(sides.landed)?.[0] ?? '  ';
  const eol = sides.landed.includes('\r\n') ? '\r\n' : '\n';
  const formattingOptions = { insertSpaces: indent.startsWith(' '), tabSize: indent.length, eol };
  return edits.reduce((text, { path, value }) => {
    const getInsertionIndex = (keys: string[]) =>
      isSorted(keys) && path.length > 1
        ? keys.filter((key) => compare(key, path.at(-1) ?? '') < 0).length
        : keys.length;
    return applyEdits(text, modify(text, path, value, { formattingOptions, getInsertionIndex }));
  }, sides.landed);
}
