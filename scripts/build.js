// Bundles the source and every runtime dependency. Each command is a chunk of its own, loaded when it is used.
import { rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { noticesFor } from './notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = `${root}${process.argv[2] ?? 'dist'}`;

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { main: 'src/main.ts', reaper: 'src/reaper-main.ts' },
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['typescript'],
  // Some of the bundled libraries are CommonJS.
  define: { __filename: 'import.meta.url' },
  banner: {
    js: "import { createRequire as __requireFrom } from 'node:module'; const require = __requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
  metafile: true,
});
writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, noticesFor(root, Object.keys(metafile.inputs)));
