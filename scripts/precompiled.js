// Compiling a command's bundle takes longer than all else that precedes its work, so the build saves V8's bytecode.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

/** Bytecode suits only the Node program that made it. Any other compiles the source as usual. */
export const bytecodeFile = (file) => `${file}.${process.version}-${statSync(process.execPath).size}.bytecode`;

export function compile(filename, cachedData) {
  return new Script(`(function (module, require, __filename) {${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
}

/** The exports of a CommonJS bundle. */
export function load(file) {
  const module = {};
  const saved = bytecodeFile(file);
  compile(file, existsSync(saved) ? readFileSync(saved) : undefined).runInThisContext()(
    module,
    createRequire(file),
    file,
  );
  return module.exports;
}
