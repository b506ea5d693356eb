// Stands beside the built CLI and runs it, with V8's compiled code for each file read from a cache. That saves a
// third of most commands, and Node has no such cache of its own before version 22.
const { readdirSync, readFileSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { SourceTextModule, SyntheticModule } = require('node:vm');

const modules = new Map();
let linking = Promise.resolve();

function compile(file, cachedData) {
  // Code from a cache has no way to `import()`.
  const text = readFileSync(file, 'utf8').replace(/\bimport\((?="(\.\/[\w-]+\.js|node:[\w/]+)")/g, 'import.meta.load(');
  return new SourceTextModule(file.endsWith('.cjs') ? `const { require, __dirname } = import.meta; ${text}` : text, {
    identifier: file,
    cachedData,
    initializeImportMeta: (meta) => Object.assign(meta, { url: pathToFileURL(file).href, load, require, __dirname }),
  });
}

function fromCache(file) {
  try {
    return compile(file, readFileSync(`${file}.v8`));
  } catch {
    // V8 refuses the cache once the CLI has changed one of its flags, as it does in a flood.
    return compile(file);
  }
}

function builtIn(name) {
  const exports = { ...require(name), default: require(name) };
  return new SyntheticModule(Object.keys(exports), function () {
    for (const [key, value] of Object.entries(exports)) this.setExport(key, value);
  });
}

function moduleNamed(name) {
  const file = name.startsWith('.') && path.join(__dirname, name);
  if (!modules.has(name)) modules.set(name, file ? fromCache(file) : builtIn(name));
  return modules.get(name);
}

async function load(name) {
  const module = moduleNamed(name);
  linking = linking.then(() => module.status === 'unlinked' && module.link(moduleNamed));
  await linking;
  await module.evaluate();
  return module.namespace;
}

function fillCache() {
  const { setFlagsFromString } = require('node:v8');
  for (const name of readdirSync(__dirname).filter((each) => /(^main\.c|\.)js$/.test(each))) {
    // Every function is compiled, but the cache is valid only under the flags that it was written under.
    setFlagsFromString('--no-lazy');
    const module = compile(path.join(__dirname, name));
    setFlagsFromString('--lazy');
    writeFileSync(path.join(__dirname, `${name}.v8`), module.createCachedData());
  }
}

if (process.env.FILL_CACHE) fillCache();
else void load('./main.cjs');
