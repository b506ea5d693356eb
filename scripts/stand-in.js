// Part of a precompiled command. It takes the place of a library's export, and loads the library when that is first used.
import { dirname, join } from 'node:path';
import { load } from './precompiled.js';

export function standIn(file, name) {
  let library;
  const real = () => (library ??= load(join(dirname(__filename), file)))[name];
  // biome-ignore lint/complexity/useArrowFunction: an arrow cannot stand in for a class
  return new Proxy(function () {}, {
    get: (_, key) => real()[key],
    apply: (_, self, args) => Reflect.apply(real(), self, args),
    construct: (_, args) => Reflect.construct(real(), args),
  });
}
