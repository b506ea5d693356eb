import type { Command } from 'commander';
import type { CwdAndEnv } from '../../config/session.ts';
import { gist } from '../../formats/wording.ts';
import { lineageOf, type Position, positionIn } from './position.ts';
import { type Candidate, pathKindOf, valuesAt } from './values.ts';

const LONGEST_DESCRIPTION = 70;

/**
 * The output that the completion scripts read. The first line is `files` or `folders`, for the shell to complete, or
 * else `words`. Each further line is a whole word and, after a tab, its description.
 */
export function answerTo(line: string, program: Command, where: CwdAndEnv): string {
  const position = positionIn(line, program);
  const paths = pathKindOf(position);
  if (paths) return `${paths}\n`;
  const typed = position.typed.toLowerCase();
  const lines = [...namesAt(position), ...valuesAt(position, where)]
    .filter(({ value }) => value.toLowerCase().startsWith(typed) && !/\p{Cc}/u.test(value))
    .map(({ value, about = '' }) => `${position.prefix}${value}\t${gist(about, LONGEST_DESCRIPTION)}\n`);
  return `words\n${[...new Set(lines)].join('')}`;
}

function namesAt({ command, mayBeFlag, mayBeCommand }: Position): Candidate[] {
  const help = command.createHelp();
  if (mayBeCommand)
    return help.visibleCommands(command).map((one) => ({ value: one.name(), about: one.description() }));
  if (!mayBeFlag) return [];
  return lineageOf(command)
    .filter((one) => one === command || !one.parent)
    .flatMap((one) => help.visibleOptions(one))
    .map(({ long, short = '', description }) => ({ value: long ?? short, about: description }));
}
