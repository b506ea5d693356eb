import { parse } from 'jsonc-parser';
import { textOf } from '../system/sandbox/credentials.ts';

/** An engine's settings in JSON. Whatever cannot be read is left out, since the engine says what is wrong with it. */
export function jsonIn(file: string): unknown {
  return parse(textOf(file));
}
