import { type ErrorOptions, InvalidArgumentError, type Option, Command as Parser } from 'commander';
import type { Handler, Invoked } from './define.ts';
import { Help } from './help.ts';
import { misuseOf, noSuchFlag, refuseStrays } from './misuse.ts';

type Load = () => Promise<Handler>;
export type Dispatch = (load: Load, invoked: Omit<Invoked, 'trapSignals'>) => Promise<void>;

/** A command that has an example, loads its handler only when it is used, and words its own help and errors. */
export class Command extends Parser {
  example = '';
  readonly #dispatch: Dispatch;

  constructor(name: string | undefined, dispatch: Dispatch) {
    super(name);
    this.#dispatch = dispatch;
  }

  /** Adds a subcommand. One with no summary is not for people, and is left out of the help. */
  define(usage: string, summary: string, example: string, load?: Load): Command {
    const command = this.command(usage, { hidden: summary === '' })
      .description(summary)
      .helpCommand(false);
    command.example = example;
    if (!load) return command;
    return command.action(() => {
      refuseStrays(command);
      return this.#dispatch(load, {
        args: command.processedArgs,
        flags: command.optsWithGlobals(),
        flagNames: command.lineage.flatMap(({ options }) => options.flatMap(({ long }) => long?.slice(2) ?? [])),
      });
    });
  }

  /** The parser takes a parent's flags anywhere. This names those that mean something here; the rest are refused. */
  heeds(...flags: string[]): this {
    const isNamed = ({ long, short }: Option) => flags.includes(long ?? short ?? '');
    for (const option of this.parent?.options.filter(isNamed) ?? []) this.addOption(option);
    return this;
  }

  /** Its text may start with a dash, as a list does. A word that is shaped like a flag is still taken for one. */
  takesText(): this {
    return this.allowUnknownOption().hook('preAction', () => {
      const flag = this.args.find((word) => /^--[a-z][\w-]*(=\S*)?$/.test(word));
      if (flag) throw noSuchFlag(this, flag);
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

  override error(message: string, options?: ErrorOptions): never {
    throw misuseOf(this, message, options?.code);
  }
}

/** For a value that counts something. It stays text, as every other value does. */
export function count(text: string): string {
  if (/^0*[1-9]\d{0,8}$/.test(text)) return text;
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}
