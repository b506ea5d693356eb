// Bundles the source and every runtime dependency. A command's code is loaded when it is used.
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildDashboard } from './dashboard.js';
import { writeDeclarations } from './declarations.js';
import { noticesFor } from './notices.js';
import { precompile } from './precompiled.js';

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

/** Handlers that are precompiled by themselves, to start soonest. The others share one precompiled file. */
const BY_THEMSELVES = ['build', 'follow', 'failure'];
/** These start once and bring large libraries, so they are ES modules, which share their chunks with the library. */
const SERVERS = ['bot', 'mcp', 'web'];

/** Libraries that many runs never call, and that would add a third to what a precompiled command loads. */
const SELDOM_USED = ['fast-xml-parser', 'markdown-it', 'smol-toml', 'yaml'];

const entries = { reaper: 'src/reaper-main.ts', index: `src/${LIBRARY}` };
/** For each precompiled file, the source of each of its handlers. */
const precompiled = {};
const libraries = {};
const libraryName = (path) => `lib-${path.replace(/\W/g, '')}`;

/** What the front door imports lazily is left out of it, and becomes an entry of the rest. */
const lazyEntries = {
  name: 'lazy-entries',
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return null;
      const name = basename(path, '.ts');
      if (SERVERS.includes(name)) {
        entries[`cli-${name}`] = join(resolveDir, path);
        return { path: `./cli-${name}.js`, namespace: 'server' };
      }
      const file = `cli-${BY_THEMSELVES.includes(name) ? name : 'others'}`;
      (precompiled[file] ??= {})[name] = join(resolveDir, path);
      return { path: name, namespace: 'precompiled', pluginData: file };
    });
    bundler.onLoad({ filter: /./, namespace: 'precompiled' }, ({ path, pluginData: file }) => ({
      contents: `module.exports = require('./scripts/precompiled.js').load(require('node:path').join(__filename, '../${file}.cjs'))['${path}']();`,
      resolveDir: root,
    }));
    // To import a module that has `then` is to get what that gives.
    bundler.onLoad({ filter: /./, namespace: 'server' }, ({ path }) => ({
      contents: `export const then = (take, fail) => __import('${path}').then(take, fail);`,
    }));
  },
};

/** A precompiled file sets up only the handler that it is asked for. */
const handlerTables = {
  name: 'handler-tables',
  setup(bundler) {
    bundler.onResolve({ filter: /^cli-\w+$/ }, ({ path }) => ({ path, namespace: 'handlers' }));
    bundler.onLoad({ filter: /./, namespace: 'handlers' }, ({ path }) => {
      const lineOf = ([name, source]) => `exports['${name}'] = () => require(${JSON.stringify(source)});`;
      return { contents: Object.entries(precompiled[path]).map(lineOf).sort().join('\n'), resolveDir: root };
    });
  },
};

/** A library that a precompiled command imports lazily, or seldom uses, is a file of its own. */
const lazyLibraries = {
  name: 'lazy-libraries',
  setup(bundler) {
    bundler.onResolve({ filter: /^[@\w][\w/-]*$/ }, ({ kind, path, importer }) => {
      const isSeldomUsed = SELDOM_USED.includes(path);
      if (!(isSeldomUsed || kind === 'dynamic-import') || importer.includes('node_modules')) return null;
      libraries[libraryName(path)] = path;
      return isSeldomUsed ? { path, namespace: 'stand-in' } : { path: `./${libraryName(path)}.cjs`, external: true };
    });
    bundler.onLoad({ filter: /./, namespace: 'stand-in' }, async ({ path }) => {
      // Newer Nodes give a CommonJS library an export that is called `module.exports`.
      const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name));
      const exports = names.map(
        (name) => `const _${name} = /* @__PURE__ */ standIn('${libraryName(path)}.cjs', '${name}');
          export { _${name} as ${name} };`,
      );
      return { contents: `import { standIn } from './scripts/stand-in.js';\n${exports.join('\n')}`, resolveDir: root };
    });
  },
};

const commonJs = (entryPoints, plugins, options) =>
  build({
    ...shared,
    entryPoints,
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    plugins: [unusedParts, ...plugins],
    ...options,
  });
const withoutEsLoader = {
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__fileUrl' },
  banner: { js: "'use strict'; const __fileUrl = require('node:url').pathToFileURL(__filename).href;" },
};

rmSync(outdir, { recursive: true, force: true });
// CommonJS: starting Node's module loader would be a third of what `--help` adds to an empty script.
const frontDoor = await commonJs({ 'front-door': 'src/main.ts' }, [lazyEntries], withoutEsLoader);
const rest = await Promise.all([
  commonJs({ main: 'scripts/starter.js' }, []),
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
    plugins: [unusedParts],
  }),
  commonJs(Object.keys(precompiled), [handlerTables, lazyLibraries], withoutEsLoader),
  buildDashboard(shared),
]);
rest.push(await commonJs(libraries, [], withoutEsLoader));
for (const name of ['front-door', ...Object.keys(precompiled), ...SELDOM_USED.map(libraryName)])
  await precompile(join(outdir, `${name}.cjs`));
const inputs = [frontDoor, ...rest].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, noticesFor(root, inputs));
// A build under another name is for tests, which need no types.
if (basename(outdir) === 'dist') writeDeclarations(root, LIBRARY, join(outdir, 'types'));
