import { UserError } from '../../errors.ts';
import { listed, paragraphs } from '../../formats/wording.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { bindArguments, refuseArguments, type Words } from './arguments.ts';
import { type ReadyCommand, readied } from './commands.ts';
import { fillPlaceholders, namesIn } from './ralph/placeholders.ts';
import { parseRalph, type Ralph, ralphBody } from './ralph/ralph.ts';
import { type PromptSource, ralphName, readPrompt } from './source.ts';

const CREDIT =
  'End the message of each commit that you make with this trailer:\nCo-authored-by: vralphy <noreply@vralphy.invalid>';

/** The user's prompt. A file is read again for each iteration, and only a RALPH.md has anything to fill in. */
export class Prompt {
  readonly source: PromptSource;
  readonly ralph: Ralph | null;
  commands: ReadyCommand[] = [];
  body: string;
  #saved: string;
  #args = new Map<string, string>();
  #isUnreadable = false;

  constructor(source: PromptSource, { needsAgent }: { needsAgent: boolean }) {
    this.source = source;
    this.ralph = source.kind === 'ralph' ? parseRalph(source.text, source.shown, { needsAgent }) : null;
    this.#saved = source.text;
    this.body = this.#bodyOf(source.text);
  }

  /** Takes its arguments from the command line, and returns the flags that are left. */
  bind(words: Words, ours: Parameters<typeof bindArguments>[2], root: string): Record<string, unknown> {
    const { ralph, source } = this;
    if (!ralph) {
      refuseArguments(words, ours.names);
      return ours.flags;
    }
    const { args, flags } = bindArguments(words, { shown: source.shown, declared: ralph.args, used: this.#used }, ours);
    this.#args = args;
    this.commands = readied(ralph.commands, args, source.file ?? root, root);
    return flags;
  }

  get warnings(): string[] {
    const { ralph, source } = this;
    if (!ralph) return [];
    const known = ralph.commands.map(({ name }) => name);
    const unknown = namesIn(this.body, 'commands').filter((name) => !known.includes(name));
    const unused = [...this.#args.keys()].filter((name) => !this.#used.includes(name));
    return [
      ...ralph.warnings,
      ...unknown.map((name) => `${source.shown} has no command "${name}", so {{ commands.${name} }} is left empty.`),
      ...(unused.length > 0
        ? [`${source.shown} has no placeholder for ${listed(unused.map((name) => `--${name}`))}.`]
        : []),
    ];
  }

  /** A file that is halfway through an edit leaves the prompt as it was. */
  reread(journal: Journal): void {
    const { file, shown, mayChange } = this.source;
    if (file === null || !mayChange) return;
    try {
      const saved = readPrompt(file, shown);
      if (saved !== this.#saved) this.body = this.#bodyOf(saved);
      this.#saved = saved;
      this.#isUnreadable = false;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!this.#isUnreadable) warn(journal, `${error.message} The prompt stays as it last was.`);
      this.#isUnreadable = true;
    }
  }

  /** `commands` has each command's output. */
  filled(commands: ReadonlyMap<string, string>, iteration: number, most: number | null): string {
    if (!this.ralph) return this.body;
    const name = ralphName(this.source.file ?? '');
    const ralph = new Map(Object.entries({ name, iteration: `${iteration}`, max_iterations: `${most ?? ''}` }));
    return paragraphs(fillPlaceholders(this.body, { commands, ralph, args: this.#args }), this.ralph.credit && CREDIT);
  }

  get #used(): string[] {
    return namesIn([this.body, ...(this.ralph?.commands ?? []).flatMap(({ words }) => words)].join('\n'), 'args');
  }

  #bodyOf(saved: string): string {
    const { shown } = this.source;
    const body = this.ralph ? ralphBody(saved, shown) : saved.trim();
    if (body !== '') return body;
    throw new UserError(`The prompt in ${shown} is empty.`, 'Write there what the agent is to do.');
  }
}
