import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { UserError } from '../errors.ts';

/** The text of a file that a person wrote, or `null` when there is none. `shown` is its name in messages. */
export function readUserText(file: string, shown: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (stats.isDirectory()) throw new UserError(`${shown} is a folder.`, 'A text file is needed in its place.');
  return asUserText(readFileSync(file), shown);
}

export function asUserText(bytes: Buffer, shown: string): string {
  // Bytes that do not decode would reach an agent, or be written back, as replacement characters.
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new UserError(`${shown} is not UTF-8 text.`, 'Save it again as plain text, with the encoding UTF-8.');
  }
  return bytes.toString();
}
