import { Help as Layout, type Command as Parser } from 'commander';
import { groupBy } from '../../formats/group-by.ts';
import type { Command } from './command.ts';

export const METHOD = 'The method:';
const GLOBAL_FLAGS = 'Flags of every command:';

const MORE_HELP = [
  ['vralphy tutorial', 'an example run, which needs no engine or account'],
  ['vralphy <command> --help', 'its flags; with --verbose, also those above'],
] as const;

type Row = readonly [term: string, description: string];
type Section = readonly [heading: string, rows: readonly Row[]];

export class Help extends Layout {
  override formatHelp(command: Command): string {
    const summary = command.description();
    const isVerbose = command.optsWithGlobals().verbose === true;
    const paragraphs = [
      `Usage: ${this.commandUsage(command)}`,
      summary && this.boxWrap(`${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`, this.helpWidth ?? 80),
      ...(command.parent || isVerbose ? this.#fullHelp(command, isVerbose) : this.#overview(command)),
    ];
    return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
  }

  override commandUsage(command: Command): string {
    const subcommand = command.parent ? '[command]' : '<command>';
    const takes = [...argumentsOf(command), ...(command.commands.length > 0 ? [subcommand] : [])];
    return [command.path, ...takes, '[flags]'].join(' ');
  }

  override subcommandTerm(command: Parser): string {
    return [command.name(), ...argumentsOf(command)].join(' ');
  }

  #overview(program: Command): string[] {
    const groups = [...groupBy(this.visibleCommands(program), (command) => command.helpGroup())];
    const names = groups
      .slice(1)
      .map(([heading, commands]): Row => [heading, commands.map((one) => one.name()).join(' ')]);
    const flags: Row = ['Flags:', program.options.map(({ long }) => long).join(' ')];
    const unindented = (rows: readonly Row[], width: number) => this.#rows(rows, width).replace(/^ {2}/gm, '');
    return [
      ...this.#formatSections(this.#commandSections(program).slice(0, 1)),
      unindented([...names, flags], widthOf(names)),
      unindented(MORE_HELP, widthOf(MORE_HELP)),
    ];
  }

  #fullHelp(command: Command, isVerbose: boolean): string[] {
    const [program = command] = command.lineage;
    // The commands that call an engine are those for which the global flags matter most.
    const showsGlobals = isVerbose || command.helpGroup() === METHOD;
    const described = command.registeredArguments.filter(({ description }) => description);
    const sections: Section[] = [
      ...this.#commandSections(command),
      ['Arguments:', described.map((argument) => [argument.name(), argument.description])],
      ...(command.parent ? flagSections(command, 'Flags:') : []),
      ...(showsGlobals ? flagSections(program, GLOBAL_FLAGS) : []),
    ];
    return [
      ...this.#formatSections(sections.filter(([, rows]) => rows.length > 0)),
      `Example:\n  ${command.example}`,
      ...(showsGlobals ? [] : ['Add --verbose to see the flags that every command takes.']),
    ];
  }

  #commandSections(parent: Command): Section[] {
    return [...groupBy(this.visibleCommands(parent), (command) => command.helpGroup() || 'Commands:')].map(
      ([heading, commands]) => [heading, commands.map((one) => [this.subcommandTerm(one), one.description()])],
    );
  }

  #formatSections(sections: readonly Section[]): string[] {
    const width = widthOf(sections.flatMap(([, rows]) => rows));
    return sections.map(([heading, rows]) => `${heading}\n${this.#rows(rows, width)}`);
  }

  #rows(rows: readonly Row[], width: number): string {
    return rows.map(([term, description]) => this.formatItem(term, width, description, this)).join('\n');
  }
}

function argumentsOf({ registeredArguments }: Parser): string[] {
  return registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
}

function flagSections({ options }: Command, heading: string): Section[] {
  const shown = options.filter(({ hidden }) => !hidden);
  return [...groupBy(shown, (option) => option.helpGroupHeading ?? heading)].map(([group, members]) => [
    group,
    members.map(({ flags, description }) => [flags, description]),
  ]);
}

function widthOf(rows: readonly Row[]): number {
  return Math.max(...rows.map(([term]) => term.length));
}
