import { UserError } from '../../errors.ts';
import { typoOf } from '../../formats/nearest.ts';
import { counted, gist, listed } from '../../formats/wording.ts';

/** The part of the command line that commander did not recognise. */
export interface RunArguments {
  positional: string[];
  /** Each `--name value` that is not one of our flags. A missing value is reported after any typo in the name. */
  named: ReadonlyMap<string, string | undefined>;
  /** Those of our flags that commander cannot parse. */
  flags: Record<string, string>;
}

/** The long names of `run`'s flags, and the values that they were given. */
export interface OwnFlags {
  names: readonly string[];
  flags: Record<string, unknown>;
}

/** ralphlike's short flags. Commander would read `-mi` as `-m i`. */
const SHORT_FLAGS = new Map([
  ['-mi', 'maxIterations'],
  ['-m', 'model'],
]);
const FLAG = /^(--[^=]+|-[a-z]+)(?:=(.*))?$/is;
/** ralphify has these flags too, so no RALPH.md can have an argument with one of their names. */
const RESERVED = ['max-iterations', 'stop-on-error', 'delay', 'timeout', 'log-dir'];

/** The last `literal` words came after `--`. */
export function parseArguments(given: readonly string[], literal: number): RunArguments {
  const positional: string[] = [];
  const named = new Map<string, string | undefined>();
  const flags: Record<string, string> = {};
  const rest = given.slice(0, given.length - literal).filter((word) => word !== '--');
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag, attached] = FLAG.exec(word) ?? [];
    if (flag === undefined) {
      positional.push(word);
      continue;
    }
    const key = SHORT_FLAGS.get(flag);
    if (!key && !/^--[\w-]+$/.test(flag)) throw unknownFlag(flag);
    const value = attached ?? (rest[0]?.startsWith('--') ? undefined : rest.shift());
    if (!key) named.set(flag.slice(2), value);
    else if (value === undefined) throw needsValue(flag);
    else flags[key] = value;
  }
  return { positional: [...positional, ...given.slice(given.length - literal)], named, flags };
}

/** For a prompt that takes no arguments. */
export function refuseArguments({ positional: [extra], named }: RunArguments, ourFlags: readonly string[]): void {
  for (const name of named.keys()) throw unknownFlag(`--${name}`, typoOf(name, ourFlags));
  if (extra === undefined) return;
  throw new UserError(`"${gist(extra, 60)}" is one argument too many.`, 'Only a RALPH.md takes arguments.');
}

/**
 * The values for `{{ args.name }}`. If the file has an argument with the name of one of our flags, the file gets the
 * value, as in ralphify, and that flag is left out of the returned `flags`.
 */
export function bindArguments(
  given: RunArguments,
  file: { shown: string; declared: readonly string[]; used: readonly string[] },
  ours: OwnFlags,
): { args: Map<string, string>; flags: Record<string, unknown> } {
  const known = [...file.declared, ...file.used];
  const args = new Map<string, string>();
  const flags = { ...ours.flags };
  for (const [name, value] of given.named) {
    const meant = known.includes(name) ? undefined : typoOf(name, ours.names);
    if (meant) throw unknownFlag(`--${name}`, meant, ` If it is an argument, add it to "args" in ${file.shown}.`);
    if (value === undefined) throw needsValue(`--${name}`);
    args.set(name, value);
  }
  for (const name of ours.names.filter((one) => known.includes(one) && !RESERVED.includes(one))) {
    const key = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    const value = [flags[key]].flat().at(-1);
    if (typeof value !== 'string') continue;
    args.set(name, value);
    delete flags[key];
  }
  const open = file.declared.filter((name) => !args.has(name));
  for (const [at, value] of given.positional.entries()) {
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
