import { type ErrorOptions, type Option, type ParseOptionsResult, Command as Parser } from 'commander';
import { UserError } from '../../errors.ts';
import type { CommandContext, Handler } from './context.ts';
import { Help } from './help.ts';
import { noSuchFlag, refuseMistakes, usageError } from './usage-errors.ts';

type Load = () => Promise<Handler>;
export type Dispatch = (load: Load, context: Omit<CommandContext, 'trapSignals' | 'exitWhenDone'>) => Promise<void>;

/** Refers to the handlers in a module without loading it until one is used, which keeps `--help` quick. */
export function lazily<Module>(load: () => Promise<Module>) {
  return <Name extends keyof Module>(name: Name) =>
    async () =>
      (await load())[name];
}

/** A command that has an example, loads its handler only when it is used, and writes its own help and errors. */
export class Command extends Parser {
  example = '';
  readonly #dispatch: Dispatch;
  /** Commander reports only the kind of a mistake as data, so these are kept to find the word at fault. */
  #words: { given: string[]; unknown: string[] } = { given: [], unknown: [] };

  constructor(name: string | undefined, dispatch: Dispatch) {
    super(name);
    this.#dispatch = dispatch;
  }

  /** Adds a subcommand. One with no summary is for scripts, and is left out of the help. */
  define(usage: string, summary: string, example: string, load?: Load): Command {
    const command = this.command(usage, { hidden: summary === '' })
      .description(summary)
      .helpCommand(false);
    command.example = example;
    if (!load) return command;
    return command.action(() => {
      refuseMistakes(command);
      return this.#dispatch(load, {
        args: command.processedArgs,
        flags: command.optsWithGlobals(),
        flagNames: command.lineage.flatMap(({ options }) => options.flatMap(({ long }) => long?.slice(2) ?? [])),
      });
    });
  }

  /** Commander accepts a parent's flags on any subcommand. This names those that apply here; the rest are refused. */
  inherits(...flags: string[]): this {
    const isNamed = ({ long, short }: Option) => flags.includes(long ?? short ?? '');
    for (const option of this.parent?.options.filter(isNamed) ?? []) this.addOption(option);
    return this;
  }

  /** Allows text that starts with a dash, such as a Markdown list. A word that looks like a flag is still refused. */
  takesText(): this {
    return this.allowUnknownOption().hook('preAction', () => {
      const flag = this.args.find((word) => /^--[a-z][\w-]*(=\S*)?$/.test(word));
      if (flag) throw noSuchFlag(this, flag);
    });
  }

  /** Refuses the switch `--flag` when one of the `others` is given too. */
  refusesTogether(flag: string, others: readonly string[]): this {
    return this.hook('preAction', () => {
      const other = this.getOptionValue(flag) && others.find((name) => this.getOptionValue(name));
      if (other) throw new UserError(`--${flag} cannot go with --${other}.`, 'Leave one out.');
    });
  }

  /** This command and those that it is under, from `vralphy` down. */
  get lineage(): Command[] {
    return [...((this.parent as Command | null)?.lineage ?? []), this];
  }

  /** As it is typed, such as `vralphy tasks add`. */
  get path(): string {
    return this.lineage.map((command) => command.name()).join(' ');
  }

  override createCommand(name?: string): Command {
    return new Command(name, this.#dispatch);
  }

  override createHelp(): Help {
    return new Help();
  }

  override parseOptions(given: string[]): ParseOptionsResult {
    this.#words = { given, unknown: [] };
    const parsed = super.parseOptions(given);
    this.#words = { given, unknown: parsed.unknown };
    return parsed;
  }

  override error(message: string, options?: ErrorOptions): never {
    throw (
      usageError(this, options?.code, this.#words) ?? new UserError(message, `${this.path} --help shows what it takes.`)
    );
  }
}
