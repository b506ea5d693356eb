// Compiling a command's bundle takes longer than all else that precedes its work, so the build saves V8's bytecode.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

/** Bytecode suits only the Node program that made it. Any other compiles the source as usual. */
const bytecodeFile = (file) => `${file}.${process.version}-${statSync(process.execPath).size}.bytecode`;

/** Bytecode keeps the name, which must not tell where it was built. */
const compile = (file, cachedData) => new Script(readFileSync(file, 'latin1'), { filename: 'vralphy', cachedData });

/** Turns a CommonJS bundle into what `load` takes: a function in ASCII, which Node need not decode or copy. */
export async function precompile(file) {
  const { setFlagsFromString } = await import('node:v8');
  // esbuild has escaped all but regular expressions and their raw templates, in which an escape means the same.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const source = readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync(file, `(function (module, exports, require, __filename, __import) {${source}\n})`);
  // V8 would leave each function until its first call. Bytecode records the flags, so they go back before it is saved.
  setFlagsFromString('--no-lazy');
  const script = compile(file);
  setFlagsFromString('--lazy');
  writeFileSync(bytecodeFile(file), script.createCachedData());
}

const loaded = new Map();

/** The exports of a precompiled bundle, which knows `importModule` as `__import`. */
export function load(file, importModule) {
  if (loaded.has(file)) return loaded.get(file);
  const module = { exports: {} };
  const saved = bytecodeFile(file);
  const run = compile(file, existsSync(saved) ? readFileSync(saved) : undefined).runInThisContext();
  run(module, module.exports, createRequire(file), file, importModule);
  loaded.set(file, module.exports);
  return module.exports;
}
