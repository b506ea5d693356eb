import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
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
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}
