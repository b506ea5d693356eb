// Bundles the source and every runtime dependency. Each `import()` starts a chunk, which is loaded on first use.
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.js';
import { noticesFor } from './notices.js';

const LIBRARY = 'surfaces/library/index.ts';
const DASHBOARD = 'src/surfaces/web/client';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, process.argv[2] ?? 'dist');
const shared = { absWorkingDir: root, bundle: true, logLevel: 'warning', metafile: true };

const forNode = {
  ...shared,
  outdir,
  entryPoints: { main: 'src/main.ts', reaper: 'src/reaper-main.ts', index: `src/${LIBRARY}` },
  platform: 'node',
  target: 'node20',
  format: 'esm',
  splitting: true,
  mainFields: ['module', 'main'],
  // The ES build of fdir loads picomatch at run time, from outside the bundle.
  alias: { fdir: './node_modules/fdir/dist/index.cjs' },
  // cosmiconfig would use it for a config written in TypeScript, which vralphy never loads.
  external: ['typescript'],
  // Some of the bundled libraries are CommonJS, and expect `require` and `__filename`.
  define: { __filename: 'import.meta.url' },
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  // Names are not shortened, so that stack traces stay readable.
  minifyWhitespace: true,
  minifySyntax: true,
};

const forBrowser = {
  ...shared,
  outdir: join(outdir, 'web'),
  entryPoints: [`${DASHBOARD}/main.tsx`, `${DASHBOARD}/unlock.ts`, `${DASHBOARD}/style.css`],
  minify: true,
};

rmSync(outdir, { recursive: true, force: true });
const bundles = await Promise.all([build(forNode), build(forBrowser)]);
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), noticesFor(root, inputs));
// A build under another name is for tests, which need no types.
if (basename(outdir) === 'dist') writeDeclarations(root, LIBRARY, join(outdir, 'types'));
