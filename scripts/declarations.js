import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const IMPORTED = /(?<=(?:from |import\()['"])[^'"]+(?=['"])/g;

/** Writes the declarations of `entry`, a path under src, and of only those modules that they name. */
export function writeDeclarations(root, entry, outdir) {
  const all = mkdtempSync(join(tmpdir(), 'vralphy-types-'));
  const flags = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly', '--rootDir', '.'];
  try {
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags, '--outDir', all], { cwd: root });
    const wanted = new Set([entry]);
    for (const source of wanted) {
      const path = source.replace(/\.ts$/, '.d.ts');
      const text = readFileSync(join(all, 'src', path), 'utf8').replace(IMPORTED, (name) => {
        if (!name.startsWith('.')) throw new Error(`${source} would need the types of ${name}, which users lack.`);
        wanted.add(join(dirname(source), name));
        return name.replace(/\.ts$/, '.js');
      });
      mkdirSync(dirname(join(outdir, path)), { recursive: true });
      writeFileSync(join(outdir, path), text);
    }
  } finally {
    rmSync(all, { recursive: true, force: true });
  }
}
