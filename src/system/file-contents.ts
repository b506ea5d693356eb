// Reads, compares and copies files that an agent or the user may have left in any state.

import { hash } from 'node:crypto';
import {
  closeSync,
  constants,
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.ts';
import { ifPresent } from './files.ts';

/** A larger file gets a hard link, which survives its deletion and costs no time or space. */
export const LARGEST_COPY = 32 * 1024 * 1024;
const LARGEST_HASHED = 16 * 1024 * 1024;
const LARGEST_SEARCHED = 8 * 1024 * 1024;

export function statOf(file: string) {
  return ifPresent(file, () => lstatSync(file, { throwIfNoEntry: false })) ?? undefined;
}

/** Not so for what another user owns, such as the data folder of a container. */
export function isReadable(file: string): boolean {
  try {
    closeSync(openSync(file, constants.O_RDONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

/** The bytes of a plain file, or `null` for anything else, or one that is larger or cannot be read. */
export function readToSearch(file: string, mostBytes = LARGEST_SEARCHED): Buffer | null {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= mostBytes && isReadable(file) ? readFileSync(file) : null;
}

/** A file's bytes, or a link's target. */
export function contentOf(file: string): Buffer {
  return lstatSync(file).isSymbolicLink() ? readlinkSync(file, 'buffer') : readFileSync(file);
}

export function fingerprint(top: string, path: string): string {
  const file = join(top, path);
  const stats = statOf(file);
  if (!stats || stats.isDirectory()) return 'no file';
  if (stats.size > LARGEST_HASHED) return `${stats.size} ${stats.mtimeMs}`;
  return hash('sha1', contentOf(file), 'base64');
}

export function duplicate(from: string, to: string, { mayLink = true } = {}): void {
  mkdirSync(dirname(to), { recursive: true });
  rmSync(to, { force: true });
  const stats = lstatSync(from);
  // Since Node 22, `cpSync` refuses a link that leads to a folder or to nothing.
  if (stats.isSymbolicLink()) return symlinkSync(contentOf(from), to);
  try {
    if (mayLink && stats.size > LARGEST_COPY) return linkSync(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV' && codeOf(error) !== 'EPERM') throw error;
  }
  cpSync(from, to, { preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
}
