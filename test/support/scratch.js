import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes `{ 'relative/path': text }` under a folder. */
export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** A folder with these files, removed when the current test ends. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'vralphy-test-')));
  // A watchdog or a detached run may still add a file. Unlike `rmSync`, each retry of this reads the folder anew.
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 20 }));
  writeFiles(folder, files);
  return folder;
}
