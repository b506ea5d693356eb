// Shared by the scenarios: calls the public exports and prints each mismatch.
import { inspect } from 'node:util';
import * as money from '../../../src/index.js';

const show = (value) => inspect(value, { breakLength: Infinity });

// The spec does not tell 0 from -0, so neither does this.
const same = (a, b) =>
  Array.isArray(b)
    ? Array.isArray(a) && a.length === b.length && b.every((n, i) => a[i] === n)
    : a === b;

let failures = 0;

function check(name, args, expected, passes) {
  if (typeof money[name] !== 'function') {
    console.log(`Imported src/index.js: expected a function ${name}, got ${show(money[name])}`);
    process.exit(1);
  }
  const call = `${name}(${args.map(show).join(', ')})`;
  let outcome;
  try {
    outcome = { value: money[name](...args) };
  } catch (error) {
    outcome = { error };
  }
  if (passes(outcome)) return;
  const came = 'error' in outcome ? `it threw ${outcome.error}` : `got ${show(outcome.value)}`;
  console.log(`${call}: expected ${expected}, ${came}`);
  if (++failures === 20) process.exit(1);
  process.exitCode = 1;
}

export const gives = (name, args, expected) =>
  check(name, args, show(expected), ({ value }) => same(value, expected));

export const throws = (name, args, type) =>
  check(name, args, `a ${type.name}`, ({ error }) => error instanceof type);
