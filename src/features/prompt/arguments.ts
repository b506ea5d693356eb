import { UserError } from '../../errors.ts';
import { typoOf } from '../../formats/nearest.ts';
import { counted, gist, listed } from '../../formats/wording.ts';

/** What the argument parser left of a command line. */
export interface Words {
  positional: string[];
  /** Each `--name value` that is not one of our flags. */
  named: Map<string, string>;
  /** Those of our flags that the parser cannot take. */
  flags: Record<string, string>;
}

/** `-mi` would be read as `-m i`. */
const SHORT_FLAGS = new Map([
  ['-mi', 'maxIterations'],
  ['-m', 'model'],
]);
const FLAG = /^(--[^=]+|-[a-z]+)(?:=(.*))?$/is;
/** ralphify's own, which no RALPH.md can have meant for itself. */
const RESERVED = ['max-iterations', 'stop-on-error', 'delay', 'timeout', 'log-dir'];

/** The last `literal` words came after `--`. */
export function parseArguments(given: readonly string[], literal: number): Words {
  const words: Words = { positional: [], named: new Map(), flags: {} };
  const rest = given.slice(0, given.length - literal).filter((word) => word !== '--');
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag, attached] = FLAG.exec(word) ?? [];
    if (flag === undefined) {
      words.positional.push(word);
      continue;
    }
    const key = SHORT_FLAGS.get(flag);
    if (!key && !/^--[\w-]+$/.test(flag)) throw unknownFlag(flag);
    const value = attached ?? (rest[0]?.startsWith('--') ? undefined : rest.shift());
    if (key && value === undefined) throw needsValue(flag);
    if (key) words.flags[key] = value ?? '';
    else words.named.set(flag.slice(2), value ?? NO_VALUE);
  }
  words.positional.push(...given.slice(given.length - literal));
  return words;
}

/** No argument can hold it. The error waits, since a mistyped switch has no value either. */
const NO_VALUE = '\0';

/** For a prompt that takes no arguments. */
export function refuseArguments({ positional: [extra], named }: Words, ourFlags: readonly string[]): void {
  for (const name of named.keys()) throw unknownFlag(`--${name}`, typoOf(name, ourFlags));
  if (extra === undefined) return;
  throw new UserError(`"${gist(extra, 60)}" is one argument too many.`, 'Only a RALPH.md takes arguments.');
}

/**
 * The values for `{{ args.name }}`. One of our flags that the file has as an argument is the file's, as it is in
 * ralphify, and is left out of the `flags` that are returned.
 */
export function bindArguments(
  words: Words,
  file: { shown: string; declared: readonly string[]; used: readonly string[] },
  ours: { names: readonly string[]; flags: Record<string, unknown> },
): { args: Map<string, string>; flags: Record<string, unknown> } {
  const known = [...file.declared, ...file.used];
  const args = new Map(words.named);
  const flags = { ...ours.flags };
  for (const [name, value] of args) {
    const meant = known.includes(name) ? undefined : typoOf(name, ours.names);
    if (meant) throw unknownFlag(`--${name}`, meant, ` If it is an argument, add it to "args" in ${file.shown}.`);
    if (value === NO_VALUE) throw needsValue(`--${name}`);
  }
  for (const name of ours.names.filter((one) => known.includes(one) && !RESERVED.includes(one))) {
    const key = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    const value = [flags[key]].flat().at(-1);
    if (typeof value !== 'string') continue;
    args.set(name, value);
    delete flags[key];
  }
  const open = file.declared.filter((name) => !args.has(name));
  for (const [at, value] of words.positional.entries()) {
    const name = open[at];
    if (name === undefined) throw tooMany(value, file);
    args.set(name, value);
  }
  return { args, flags };
}

export function unknownFlag(flag: string, meant?: string, more = ''): UserError {
  const fix = meant ? `Did you mean --${meant}?${more}` : 'vralphy run --help lists them.';
  return new UserError(`vralphy run has no flag ${gist(flag, 60)}.`, fix);
}

function needsValue(flag: string): UserError {
  return new UserError(`${flag} requires a value.`, `Put one right after it, or write ${flag}=value.`);
}

function tooMany(value: string, { shown, declared }: { shown: string; declared: readonly string[] }): UserError {
  const has = declared.length > 0 ? `${counted(declared.length, 'argument')} (${listed(declared)})` : 'no "args"';
  return new UserError(
    `"${gist(value, 60)}" is one positional argument too many: ${shown} declares ${has}.`,
    'Add its name to "args", or pass it as --name value. Put quotes around a value that has spaces.',
  );
}
