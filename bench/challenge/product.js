// The challenge's own modules, bundled for a Node that cannot run TypeScript.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const MODULES = ['challenge/challenge', 'challenge/changed-tests', 'challenge/commands', 'run-check'];

const root = fileURLToPath(new URL('../..', import.meta.url));
// Beside the built program, so that it finds the grammars and the watchdog.
const outfile = join(root, `dist/bench-${process.pid}.js`);

await build({
  stdin: {
    contents: MODULES.map((path) => `export * from './src/checks/${path}.ts';`).join('\n'),
    resolveDir: root,
  },
  outfile,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});
export const product = await import(pathToFileURL(outfile).href);
rmSync(outfile);
