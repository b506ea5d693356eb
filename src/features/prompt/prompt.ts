import { dirname } from 'node:path';
import { UserError } from '../../errors.ts';
import { listed, paragraphs } from '../../formats/wording.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { bindArguments, type OwnFlags, type RunArguments, refuseArguments } from './arguments.ts';
import type { BoundCommand } from './commands.ts';
import { withArguments } from './ralph/command.ts';
import { fillPlaceholders, namesIn } from './ralph/placeholders.ts';
import { parseRalph, type Ralph, ralphBody } from './ralph/ralph.ts';
import { type PromptSource, ralphName, readPrompt } from './source.ts';

const CREDIT =
  'End the message of each commit that you make with this trailer:\nCo-authored-by: vralphy <noreply@vralphy.invalid>';

/** Parses the prompt and gives it its arguments from the command line. Returns the flags that are left for vralphy. */
export function bindPrompt(
  source: PromptSource,
  given: RunArguments,
  ours: OwnFlags,
  { needsAgent, root }: { needsAgent: boolean; root: string },
): { prompt: Prompt; flags: OwnFlags['flags'] } {
  if (source.kind !== 'ralph') {
    refuseArguments(given, ours.names);
    return { prompt: new Prompt(source, null, new Map(), root), flags: ours.flags };
  }
  const ralph = parseRalph(source.text, source.shown, { needsAgent });
  const used = argumentsUsedBy(bodyOf(source, source.text), ralph);
  const { args, flags } = bindArguments(given, { shown: source.shown, declared: ralph.args, used }, ours);
  return { prompt: new Prompt(source, ralph, args, root), flags };
}

/** The user's prompt. A file is read again for each iteration, and only a RALPH.md has placeholders to fill in. */
export class Prompt {
  readonly source: PromptSource;
  readonly ralph: Ralph | null;
  readonly commands: BoundCommand[];
  readonly #args: ReadonlyMap<string, string>;
  #body: string;
  #isUnreadable = false;

  constructor(source: PromptSource, ralph: Ralph | null, args: ReadonlyMap<string, string>, root: string) {
    this.source = source;
    this.ralph = ralph;
    this.commands = (ralph?.commands ?? []).map((command) => {
      const argv = withArguments(command.argv, args);
      return { ...command, argv, cwd: source.file && argv[0]?.startsWith('./') ? dirname(source.file) : root };
    });
    this.#args = args;
    this.#body = bodyOf(source, source.text);
  }

  get body(): string {
    return this.#body;
  }

  get warnings(): string[] {
    const { ralph, source } = this;
    if (!ralph) return [];
    const known = ralph.commands.map(({ name }) => name);
    const unknown = namesIn(this.body, 'commands').filter((name) => !known.includes(name));
    const used = argumentsUsedBy(this.body, ralph);
    const unused = [...this.#args.keys()].filter((name) => !used.includes(name)).map((name) => `--${name}`);
    return [
      ...ralph.warnings,
      ...unknown.map((name) => `${source.shown} has no command "${name}", so {{ commands.${name} }} is left empty.`),
      ...(unused.length > 0 ? [`${source.shown} has no placeholder for ${listed(unused)}.`] : []),
    ];
  }

  /** If the file is empty or invalid, as it may be during an edit, the prompt stays as it was. */
  reread(journal: Journal): void {
    const { file, shown, mayChange } = this.source;
    if (file === null || !mayChange) return;
    try {
      this.#body = bodyOf(this.source, readPrompt(file, shown));
      this.#isUnreadable = false;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!this.#isUnreadable) warn(journal, `${error.message} The prompt stays as it last was.`);
      this.#isUnreadable = true;
    }
  }

  /** `commands` has each command's output. */
  render(commands: ReadonlyMap<string, string>, iteration: number, most: number | null): string {
    if (!this.ralph) return this.body;
    const name = ralphName(this.source.file ?? '');
    const ralph = new Map(Object.entries({ name, iteration: `${iteration}`, max_iterations: `${most ?? ''}` }));
    return paragraphs(fillPlaceholders(this.body, { commands, ralph, args: this.#args }), this.ralph.credit && CREDIT);
  }
}

function argumentsUsedBy(body: string, { commands }: Ralph): string[] {
  return namesIn([body, ...commands.flatMap(({ argv }) => argv)].join('\n'), 'args');
}

function bodyOf({ kind, shown }: PromptSource, text: string): string {
  const body = kind === 'ralph' ? ralphBody(text, shown) : text.trim();
  if (body !== '') return body;
  throw new UserError(`The prompt in ${shown} is empty.`, 'Write there what the agent is to do.');
}
