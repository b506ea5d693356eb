import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { bestEffort, codeOf, messageOf, UserError } from '../errors.ts';

const POLL_MS = 100;

/** A file's text, or `null` when there is no such file. */
export function readIfPresent(path: string): string | null {
  return ifPresent(path, () => readFileSync(path, 'utf8'));
}

/** The first bytes of a file, a pipe or a device, which may have no end. */
export function readStart(path: string, mostBytes: number): Buffer {
  const buffer = Buffer.allocUnsafe(mostBytes);
  const descriptor = openSync(path, 'r');
  try {
    for (let size = 0; ; ) {
      const count = size < mostBytes ? readSync(descriptor, buffer, size, mostBytes - size, null) : 0;
      if (count === 0) return buffer.subarray(0, size);
      size += count;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** As `readIfPresent`, for a file that the sandbox hides. On macOS, a vralphy that an agent starts is refused it. */
export function readUnlessHidden(path: string): string | null {
  return existsSync(path) ? readIfPresent(path) : null;
}

/** Reads JSON that vralphy stored, or `null` when there is no such file. `fix` is the advice if it is damaged. */
export function readStored<Value>(path: string, fix = 'Delete it.'): Value | null {
  const text = readIfPresent(path);
  try {
    return JSON.parse(text ?? 'null');
  } catch (error) {
    throw new UserError(`${path} is damaged: ${messageOf(error)}`, fix);
  }
}

/** The result of `read`, or `null` when nothing is at the path, or one of its folders is a file. */
export function ifPresent<Value>(path: string, read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    // Some errors, such as EISDIR, come after the path was opened, and do not name it.
    throw Object.assign(error as Error, { path });
  }
}

/** Replaces a file in one step, so that a crash or a full disk leaves the old text or the new. */
export function writeWhole(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, text);
}

/** An empty list when there is no such folder. */
export function namesInFolder(folder: string): string[] {
  return ifPresent(folder, () => readdirSync(folder)) ?? [];
}

/** Repeatedly calls `take` with each name in a folder, in order. Errors are ignored: a file may vanish or be bad. */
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
