// Bundles the source and every runtime dependency. Each `import()` starts a chunk, which is loaded on first use.
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.js';
import { noticesFor } from './notices.js';
import { sourceOf } from './source.js';

const LIBRARY = 'surfaces/library/index.ts';
const DASHBOARD = 'src/surfaces/web/client';
const PLAYWRIGHT = 'node_modules/playwright-core';
/** What it takes to drive an installed browser. Playwright finds these files by their paths, so it is not bundled. */
const PLAYWRIGHT_FILES = [
  'index.js',
  'package.json',
  'browsers.json',
  'LICENSE',
  'NOTICE',
  'ThirdPartyNotices.txt',
  ...['bootstrap.js', 'coreBundle.js', 'utilsBundle.js', 'utilsBundle.js.LICENSE'].map((name) => `lib/${name}`),
];
const WASM = 'node_modules/@vscode/tree-sitter-wasm/wasm';
/** The parser, and the grammars that src/checks/syntax/grammars.ts lists. */
const WASM_FILES = /^tree-sitter(-(javascript|typescript|tsx|python|go|rust|java))?\.wasm$/;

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
for (const name of readdirSync(join(root, WASM)).filter((file) => WASM_FILES.test(file)))
  cpSync(join(root, WASM, name), join(outdir, 'wasm', name));
for (const file of PLAYWRIGHT_FILES) cpSync(join(root, PLAYWRIGHT, file), join(outdir, 'playwright-core', file));
const inputs = [...bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)), PLAYWRIGHT];
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), noticesFor(root, inputs));
writeFileSync(join(outdir, 'source.txt'), sourceOf(root));
// A build under another name is for tests, which need no types.
if (basename(outdir) === 'dist') writeDeclarations(root, LIBRARY, join(outdir, 'types'));
