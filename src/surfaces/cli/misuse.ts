import { UserError } from '../../errors.ts';
import { didYouMean, nearest } from '../../formats/nearest.ts';
import type { Command } from './command.ts';

/** Says what the parser refused in the words of every other error. The parser puts each name and value in quotes. */
export function misuseOf(command: Command, message: string, code = ''): UserError {
  const { path, args, registeredArguments: takes, example } = command;
  const [first = '', second = ''] = [...message.matchAll(/'(.*?)'(?=[\s.]|$)/gs)].map(([, quoted]) => quoted);
  const flagIn = (usage: string) => /--[\w-]+/.exec(usage)?.[0] ?? usage.split(' ')[0];
  const seeHelp = `${path} --help shows what it takes.`;

  switch (code.replace('commander.', '')) {
    case 'unknownOption':
      return noSuchFlag(command, first);
    case 'unknownCommand':
      return noSuchCommand(command, first);
    case 'excessArguments':
      if (command.commands.length > 0) return noSuchCommand(command, args[0] ?? '');
      return new UserError(
        `"${args[takes.length]}" is one argument too many.`,
        takes.length > 0 ? `Put quotes around a value that has spaces. ${seeHelp}` : seeHelp,
      );
    case 'missingArgument':
      return new UserError(`${path} needs <${first}>.`, `For example: ${example}`);
    case 'optionMissingArgument':
      return new UserError(`${flagIn(first)} requires a value.`, `Write it as: ${first.replace(/^-\w, /, '')}`);
    case 'conflictingOption':
      return new UserError(`${flagIn(first)} cannot go with ${flagIn(second)}.`, 'Leave one out.');
    case 'invalidArgument': {
      const [name, value] = message.startsWith('error: option') ? [flagIn(first), second] : [`<${second}>`, first];
      const advice = message.slice(message.lastIndexOf('. ') + 2);
      return new UserError(`${name} cannot be "${value}".`, advice.replace('Allowed choices are', 'Use one of:'));
    }
    default:
      return new UserError(message.replace(/^error: /, ''), seeHelp);
  }
}

/** What the parser lets through: a parent's flag that does nothing here, and a mistyped command as an argument. */
export function refuseStrays(command: Command): void {
  const {
    parent,
    options,
    commands,
    args: [word = ''],
  } = command;
  const inherited = parent?.parent ? parent.options.filter((option) => !options.includes(option)) : [];
  const stray = inherited.find((option) => parent?.getOptionValueSource(option.attributeName()) === 'cli');
  if (stray) throw noSuchFlag(command, stray.long ?? stray.short ?? '');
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
