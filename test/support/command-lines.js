import { split } from 'shlex';
import { createProgram } from '../../src/surfaces/cli/program.ts';

/** At the start of a line or after `&&`, `|`, `;`, `$(` or `--`, and up to the next, a redirection or a comment. */
const COMMAND_LINE =
  /(?:^\s*(?:\$ )?|[&|;] |\$\(| -- )(?:[A-Z_]+=\S+ )*(?:vralphy|node bin\/vralphy\.js) ((?:"[^"]*"|'[^']*'|(?! +(?:[&|#]|\d?>|< ))[^;"')])+)/g;

/** What follows each `vralphy` in some shell text. */
export function commandLinesIn(text) {
  const lines = text.replaceAll('\\\n', ' ').split('\n');
  // A run's header starts with the program's name too.
  return lines.flatMap((line) =>
    line.includes(' · ') ? [] : [...line.matchAll(COMMAND_LINE)].map(([, rest]) => rest),
  );
}

/** Gives a line to the real parser, and runs no handler. Returns what a handler would be given, or the help. */
export async function parse(line) {
  const parsed = { args: [], printed: '' };
  const program = createProgram(async (_, context) => void Object.assign(parsed, context));
  const silence = (command) => {
    command.configureOutput({ writeOut: (text) => (parsed.printed += text), getOutHelpWidth: () => 80 });
    command.commands.forEach(silence);
  };
  silence(program);
  await program.parseAsync(split(line), { from: 'user' }).catch((error) => {
    if (error.exitCode !== 0) throw error;
  });
  return parsed;
}

/** Why any of the command lines in a text would be refused. A flag that is passed on as an argument counts too. */
export async function refusalsIn(text) {
  const refusalOf = async (line) => {
    const strays = (await parse(line)).args.flat().filter((word) => /^--?[a-z]/.test(word));
    return strays.map((word) => `${line}: ${word} is no flag`);
  };
  const lines = commandLinesIn(text);
  return (await Promise.all(lines.map((line) => refusalOf(line).catch(({ message }) => `${line}: ${message}`)))).flat();
}
