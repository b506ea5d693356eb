import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { UserError } from '../errors.ts';
import { type Input, mostBytesOf, refuseOversize } from '../formats/limits.ts';
import { readStart } from '../system/files.ts';

/** The text of a file that a person wrote, or `null` when there is none. `shown` is its name in messages. */
export function readUserText(file: string, shown: string, kind: Input = 'prompt'): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (stats.isDirectory()) throw new UserError(`${shown} is a folder.`, 'A text file is needed in its place.');
  refuseOversize(kind, shown, stats.size);
  // A pipe, as from `<(...)`, has no size until it is read, and may have no end.
  const bytes = stats.isFile() ? readFileSync(file) : readStart(file, mostBytesOf(kind) + 1);
  refuseOversize(kind, shown, bytes.length);
  return asUserText(bytes, shown);
}

/** The same, for a file that the user has named. `fix` is shown when it does not exist. */
export function requireUserText(file: string, shown: string, fix: string, kind?: Input): string {
  const text = readUserText(file, shown, kind);
  if (text === null) throw new UserError(`There is no file ${shown}.`, fix);
  return text;
}

/** Refuses the input as soon as it passes the size limit, without reading the rest. */
export async function readStdin(stdin: NodeJS.ReadableStream, kind: Input): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    refuseOversize(kind, 'stdin', size);
    chunks.push(chunk);
  }
  return asUserText(Buffer.concat(chunks), 'stdin');
}

function asUserText(bytes: Buffer, shown: string): string {
  // Bytes that do not decode would reach an agent, or be written back, as replacement characters.
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new UserError(`${shown} is not UTF-8 text.`, 'Save it again as plain text, with the encoding UTF-8.');
  }
  return bytes.toString();
}
