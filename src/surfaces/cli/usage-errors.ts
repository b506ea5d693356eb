import { UserError } from '../../errors.ts';
import { didYouMean, nearest } from '../../formats/nearest.ts';
import type { Command } from './command.ts';

/**
 * Explains a mistake that commander found, going by its error code. `null` for a code that no command here can cause.
 */
export function usageError(
  command: Command,
  code: string | undefined,
  words: { given: string[]; unknown: string[] },
): UserError | null {
  const { path, args, registeredArguments: takes, example } = command;
  switch (code) {
    case 'commander.unknownOption':
      return noSuchFlag(command, words.unknown[0] ?? '');
    case 'commander.unknownCommand':
      return noSuchCommand(command, args[0] ?? '');
    case 'commander.excessArguments':
      return command.commands.length > 0 ? noSuchCommand(command, args[0] ?? '') : tooManyArguments(command);
    case 'commander.missingArgument':
      return new UserError(`${path} needs <${takes[args.length]?.name()}>.`, `For example: ${example}`);
    case 'commander.optionMissingArgument':
      return missingValue(command, words.given.at(-1) ?? '');
    default:
      return null;
  }
}

function tooManyArguments({ path, args, registeredArguments: takes }: Command): UserError {
  const quoting = takes.length > 0 ? 'Put quotes around a value that has spaces. ' : '';
  return new UserError(
    `"${args[takes.length]}" is one argument too many.`,
    `${quoting}${path} --help shows what it takes.`,
  );
}

/** Only the last word can lack its value. It may be a group of short flags, such as `-sn`. */
function missingValue({ options }: Command, lastWord: string): UserError {
  const flag = lastWord.startsWith('--') ? lastWord : `-${lastWord.at(-1)}`;
  const option = options.find(({ long, short }) => flag === long || flag === short);
  const usage = option?.flags.replace(/^-\w, /, '');
  return new UserError(`${option?.long ?? flag} requires a value.`, `Write it as: ${usage}`);
}

/** Refuses what commander accepts: a parent's flag that does nothing here, or a mistyped subcommand as an argument. */
export function refuseMistakes(command: Command): void {
  const {
    parent,
    options,
    commands,
    args: [word = ''],
  } = command;
  const inherited = parent?.parent ? parent.options.filter((option) => !options.includes(option)) : [];
  const unused = inherited.find((option) => parent?.getOptionValueSource(option.attributeName()) === 'cli');
  if (unused) throw noSuchFlag(command, unused.long ?? unused.short ?? '');
  const names = commands.map((one) => one.name());
  if (!/\d/.test(word) && nearest(word, names)) throw noSuchCommand(command, word);
}

export function noSuchFlag({ path, lineage: [program], options }: Command, word: string): UserError {
  const [flag = ''] = word.split('=');
  const known = [...(program?.options ?? []), ...options].flatMap(({ long, hidden }) => (long && !hidden ? long : []));
  const hint = flag.startsWith('--') && didYouMean(flag, [...known, '--help']);
  return new UserError(`${path} has no flag ${flag}.`, hint || `${path} --help lists them.`);
}

function noSuchCommand(parent: Command, word: string): UserError {
  const known = parent.createHelp().visibleCommands(parent);
  const names = known.map((command) => command.name());
  const fix = didYouMean(word, names) ?? `${parent.path} --help lists them.`;
  return new UserError(`${parent.path} has no command "${word}".`, fix);
}
