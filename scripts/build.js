// Bundles the source and every runtime dependency. Each command is a chunk of its own, loaded when it is used.
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildDashboard } from './dashboard.js';
import { writeDeclarations } from './declarations.js';
import { noticesFor } from './notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const LIBRARY = 'surfaces/library/index.ts';
const outdir = `${root}${process.argv[2] ?? 'dist'}`;

/** Parts of libraries that vralphy never calls, and that would be loaded at each start all the same. */
const UNUSED = {
  commander: ['node:child_process'],
  cosmiconfig: ['import-fresh', 'js-yaml', 'parse-json', 'typescript'],
  'gray-matter': ['js-yaml'],
  handlebars: ['source-map'],
  'write-file-atomic': ['worker_threads'],
};

const unusedParts = {
  name: 'unused-parts',
  setup(bundler) {
    const isUnused = ({ path, importer }) =>
      UNUSED[/node_modules[\\/]([^\\/]+)[\\/](?!.*node_modules)/.exec(importer)?.[1]]?.includes(path);
    bundler.onResolve({ filter: new RegExp(`^(${Object.values(UNUSED).flat().join('|')})$`) }, (request) =>
      isUnused(request) ? { path: request.path, namespace: 'unused' } : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'module.exports = { safeLoad() {}, safeDump() {} };',
    }));
  },
};

const shared = {
  absWorkingDir: root,
  outdir,
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // The ES build of fdir loads picomatch at run time, from outside the bundle.
  alias: { fdir: './node_modules/fdir/dist/index.cjs' },
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
  metafile: true,
};

/** What the front door imports lazily is left out of it, and becomes an entry of the rest. */
const entryPoints = { reaper: 'src/reaper-main.ts', index: `src/${LIBRARY}` };
const lazyEntries = {
  name: 'lazy-entries',
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return null;
      const name = `cli-${basename(path, '.ts')}`;
      entryPoints[name] = join(resolveDir, path);
      return { path: `./${name}.js`, external: true };
    });
  },
};

/** Code shared among all commands is cut into a hundred chunks, and loading those takes longer than running them. */
const BY_THEMSELVES = ['cli-build', 'cli-follow'];

/** Code that every part of a bundle can reach stays in one chunk, so each lazy part is made to import the entry. */
const inOneChunk = (entry) => ({
  name: 'in-one-chunk',
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: join(resolveDir, path), namespace: 'lazy-part' } : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy-part' }, ({ path }) => ({
      contents: `import ${JSON.stringify(entry)}; export * from ${JSON.stringify(path)};`,
      resolveDir: root,
    }));
  },
});

rmSync(outdir, { recursive: true, force: true });
// CommonJS, in one file: starting Node's module loader would be a third of what `--help` adds to an empty script.
const frontDoor = await build({
  ...shared,
  entryPoints: ['src/main.ts'],
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  plugins: [unusedParts, lazyEntries],
});
const modules = (entries, ...plugins) =>
  build({
    ...shared,
    entryPoints: entries,
    format: 'esm',
    splitting: true,
    // Some of the bundled libraries are CommonJS.
    define: { __filename: 'import.meta.url' },
    banner: {
      js: "import { createRequire as __requireFrom } from 'node:module'; const require = __requireFrom(import.meta.url);",
    },
    plugins: [unusedParts, ...plugins],
  });
const others = Object.fromEntries(Object.entries(entryPoints).filter(([name]) => !BY_THEMSELVES.includes(name)));
const rest = await Promise.all([
  modules(others),
  buildDashboard(shared),
  ...BY_THEMSELVES.map((name) => modules({ [name]: entryPoints[name] }, inOneChunk(entryPoints[name]))),
]);
const inputs = [frontDoor, ...rest].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, noticesFor(root, inputs));
// A build under another name is for tests, which need no types.
if (basename(outdir) === 'dist') writeDeclarations(root, LIBRARY, join(outdir, 'types'));
