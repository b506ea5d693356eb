import { split } from 'shlex';
import { bestEffort } from '../../../errors.ts';
import { compacted, fillPlaceholders } from './placeholders.ts';

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;
const SHELL_SYNTAX = /\|\|?|&&|\d?>[>&]?\d?|<<?|;|`|\$\(|\$\{?[A-Za-z_]\w*\}?|(?<!\S)&(?!\S)|^\w+=/;
const EXPANSION = /^".*?(\$\(|\$\{?[A-Z_][A-Z_\d]+\}?)/s;
/** A program that is given a script, as in `sh -c`, expands the `$` in it itself. */
const TAKES_SCRIPT = /\s(-[a-z]*[ce]|--eval)\s/;

/** A command's words, with each placeholder whole inside one of them. `null` when a quote is left open. */
export function splitCommand(command: string): string[] | null {
  return bestEffort(() => split(compacted(command))) ?? null;
}

/** The first thing in a command that only a shell would act on. */
export function shellSyntaxIn(command: string): string | undefined {
  const bare = compacted(command)
    .trim()
    .replace(QUOTED, '_')
    // As in `git log --format=%h|%s`, and the end of `find -exec`.
    .replace(/(\s--?[\w-]+=)[^\s$`;]*|(?<=\s-exec(?:dir)?\s[^;]{0,500}\s);/g, '$1');
  const unquoted = SHELL_SYNTAX.exec(bare)?.[0];
  if (unquoted || TAKES_SCRIPT.test(bare)) return unquoted;
  return (command.match(QUOTED) ?? []).map((quoted) => EXPANSION.exec(quoted)?.[1]).find(Boolean);
}

/** A value stays within its word, whatever it holds. A word that was only a missing value is left out. */
export function withArguments(argv: readonly string[], args: ReadonlyMap<string, string>): string[] {
  return argv.flatMap((word) => {
    const filled = fillPlaceholders(word, { args });
    return filled === '' && word !== '' ? [] : filled;
  });
}
