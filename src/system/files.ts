import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { bestEffort, codeOf, messageOf, UserError } from '../errors.ts';

const POLL_MS = 100;

/** A file's text, or `null` when there is no such file. */
export function readIfPresent(path: string): string | null {
  return ifPresent(path, () => readFileSync(path, 'utf8'));
}

/** What vralphy itself stored as JSON, or `null` when there is no such file. `fix` is for a damaged one. */
export function readStored<Value>(path: string, fix = 'Delete it.'): Value | null {
  const text = readIfPresent(path);
  try {
    return JSON.parse(text ?? 'null');
  } catch (error) {
    throw new UserError(`${path} is damaged: ${messageOf(error)}`, fix);
  }
}

/** `null` when nothing is at the path, or a file has taken the place of one of its folders. */
export function ifPresent<Value>(path: string, read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    // The system does not name a folder that was opened, and only then could not be read.
    throw Object.assign(error as Error, { path });
  }
}

/** Replaces a file in one step, so that a crash or a full disk leaves the old text or the new. */
export function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text);
}

/** None when there is no such folder. */
export function namesInFolder(folder: string): string[] {
  return ifPresent(folder, () => readdirSync(folder)) ?? [];
}

/** Keeps handing over the names in a folder, in order. A file that is taken back meanwhile, or is no use, stops nothing. */
export function pollFolder(folder: string, take: (name: string) => void): { close(): void } {
  const timer = setInterval(() => {
    for (const name of bestEffort(() => namesInFolder(folder))?.sort() ?? []) bestEffort(() => take(name));
  }, POLL_MS);
  return { close: () => clearInterval(timer) };
}

export async function withTempFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'vralphy-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
