// Shared by the scenarios: calls a public export, and prints each mismatch.
import { inspect, isDeepStrictEqual } from 'node:util';
import * as money from '../../../src/index.js';

const show = (value) => inspect(value, { breakLength: Infinity, compact: true });
let failures = 0;

function fail(name, args, expected, got) {
  process.exitCode = 1;
  if (++failures <= 20) console.log(`${name}(${args.map(show).join(', ')}): expected ${expected}, but ${got}`);
}

function call(name, args) {
  if (typeof money[name] !== 'function') {
    console.log(`Imported src/index.js: expected a function ${name}, but got ${show(money[name])}`);
    process.exit(1);
  }
  try {
    const value = money[name](...structuredClone(args));
    return { value, got: `it returned ${show(value)}` };
  } catch (error) {
    return { error, got: `it threw ${error}` };
  }
}

// The spec does not tell 0 from -0, so === accepts either.
export function returns(name, args, expected) {
  const { value, got } = call(name, args);
  if (value !== expected && !isDeepStrictEqual(value, expected)) fail(name, args, show(expected), got);
}

export function throws(name, args, type) {
  const { error, got } = call(name, args);
  if (!(error instanceof type)) fail(name, args, `a ${type.name}`, got);
}
