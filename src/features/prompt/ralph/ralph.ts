import { isScalar } from 'yaml';
import { UserError } from '../../../errors.ts';
import { readFrontMatter } from '../../../formats/front-matter.ts';
import { nearest } from '../../../formats/nearest.ts';
import { plainText } from '../../../formats/text.ts';
import { gist } from '../../../formats/wording.ts';
import type { Yaml } from '../../../formats/yaml.ts';
import { shellSyntaxIn, splitCommand } from './command.ts';
import { withoutComments } from './placeholders.ts';

export interface RalphCommand {
  name: string;
  argv: string[];
  timeoutMs: number;
  /** Its file and line. */
  place: string;
}

/** The front matter of a RALPH.md. */
export interface Ralph {
  /** `null` only where the caller has an engine of its own. */
  agent: string[] | null;
  commands: RalphCommand[];
  args: string[];
  credit: boolean;
  /** What ends the loop, inside a `<promise>` tag. */
  signal: string | null;
  warnings: string[];
}

type Path = (string | number)[];

const KEYS = ['agent', 'commands', 'args', 'credit', 'completion_signal', 'stop_on_completion_signal'];
const LABELS = ['name', 'title', 'description'];
const COMMAND_KEYS = ['name', 'run', 'timeout'];
const NAME = /^[\w-]+$/;
const DEFAULT_SIGNAL = 'RALPH_PROMISE_COMPLETE';
const DEFAULT_TIMEOUT_S = 60;
const LONGEST_TIMEOUT_S = 500 * 3600;
const AN_AGENT = 'agent: claude -p --dangerously-skip-permissions';

/** Whether a file has ralphify's format. A RALPH.md may be a plain prompt, and other tools use `agent` too. */
export function isRalph(saved: string, baseName: string): boolean {
  const [, yaml] = /^\s*---(.*?)(?:\n---|$)/s.exec(plainText(saved)) ?? [];
  if (/^ralph\.md$/i.test(baseName)) return yaml !== undefined || /^agent:|\{\{\s*(commands|args|ralph)\./m.test(saved);
  return /^(commands:|agent:[ \t]+\S*(\/| +[^\s#]))/m.test(yaml ?? '');
}

export function ralphBody(saved: string, fileName: string): string {
  return withoutComments(readFrontMatter(saved, fileName).body).trim();
}

export function parseRalph(saved: string, fileName: string, { needsAgent = true } = {}): Ralph {
  const { data, yaml } = readFrontMatter(saved, fileName);
  const file = new FrontMatter(yaml, fileName);
  if (needsAgent && !data.agent) {
    const typo = Object.keys(data).find((key) => key !== 'agent' && nearest(key, ['agent']));
    file.refuse(
      [typo ?? 'agent'],
      '"agent" is missing or empty',
      `Add a line such as "${AN_AGENT}", or pass --engine.`,
    );
  }
  const warnings = file.unknownKeys([], data, [...KEYS, ...LABELS]);
  const commands = file.list(
    ['commands'],
    data.commands,
    'Write each as "- name: tests", with "run: npm test" under it.',
  );
  const args = file.list(['args'], data.args, 'Write it as: args: [focus]');
  const stops = file.flag('stop_on_completion_signal', data.stop_on_completion_signal, false);
  const signal = data.completion_signal === undefined ? DEFAULT_SIGNAL : signalOf(file, data.completion_signal);
  const ralph = {
    agent: data.agent ? file.command(['agent'], data.agent, '"agent"') : null,
    commands: commands.map((entry, at) => commandOf(file, entry, ['commands', at], warnings)),
    args: args.map((name, at) => file.name(['args', at], name, 'an argument')),
    credit: file.flag('credit', data.credit, true),
    signal: stops ? signal : null,
    warnings,
  };
  file.refuseRepeats('args', ralph.args);
  file.refuseRepeats(
    'commands',
    ralph.commands.map(({ name }) => name),
  );
  return ralph;
}

function signalOf(file: FrontMatter, given: unknown): string {
  if (typeof given === 'string' && given.trim() !== '' && !/<\/?promise>/i.test(given)) return given.trim();
  const fix = 'Give only what goes between the tags, as in: completion_signal: COMPLETE';
  return file.refuse(['completion_signal'], '"completion_signal" must be the text inside <promise>', fix);
}

function commandOf(file: FrontMatter, entry: unknown, path: Path, warnings: string[]): RalphCommand {
  const fields: Record<string, unknown> = typeof entry === 'object' ? { ...entry } : {};
  if (!fields.name || !fields.run) {
    const fix = 'Write it as "- name: tests", with "run: npm test" under it.';
    file.refuse(path, 'each command must have a "name" and a "run", neither of them empty', fix);
  }
  const name = file.name([...path, 'name'], fields.name, 'a command');
  const seconds = fields.timeout === undefined ? DEFAULT_TIMEOUT_S : Number(fields.timeout);
  if (!(seconds > 0 && seconds <= LONGEST_TIMEOUT_S)) {
    const fix = `It must be a number of seconds above 0 and up to ${LONGEST_TIMEOUT_S}, such as 300.`;
    file.refuse([...path, 'timeout'], `the command "${name}" has an invalid timeout`, fix);
  }
  warnings.push(...file.unknownKeys(path, fields, COMMAND_KEYS));
  const run = [...path, 'run'];
  const argv = file.command(run, fields.run, `the command "${name}"`);
  return { name, argv, timeoutMs: Math.ceil(seconds * 1000), place: file.placeOf(run) };
}

/** Validates front matter against its YAML source, which has the line of each value and whether it was quoted. */
class FrontMatter {
  readonly #fileName: string;
  readonly #yaml: Yaml | undefined;

  constructor(yaml: Yaml | undefined, fileName: string) {
    this.#yaml = yaml;
    this.#fileName = fileName;
  }

  placeOf(path: Path): string {
    return `${this.#fileName}:${this.#yaml?.lineOf(path) ?? 1}`;
  }

  refuse(path: Path, problem: string, fix: string): never {
    throw new UserError(`${this.placeOf(path)}: ${problem}.`, fix);
  }

  unknownKeys(path: Path, fields: object, known: string[]): string[] {
    return Object.keys(fields).flatMap((key) => {
      if (known.includes(key)) return [];
      const meant = nearest(key, known);
      return `${this.placeOf([...path, key])}: "${gist(key, 40)}" is not used.${meant ? ` Did you mean "${meant}"?` : ''}`;
    });
  }

  list(path: Path, given: unknown, fix: string): unknown[] {
    if (Array.isArray(given)) return given;
    return !given || this.#isPlain(path, /^(null|~)$/) ? [] : this.refuse(path, `"${path[0]}" must be a list`, fix);
  }

  /** A boolean. YAML 1.1's yes, no, on and off count too, since that is how ralphify reads the file. */
  flag(key: string, given: unknown, byDefault: boolean): boolean {
    if (given === undefined) return byDefault;
    if (this.#isPlain([key], /^(true|yes|on)$/i)) return true;
    if (this.#isPlain([key], /^(false|no|off)$/i)) return false;
    return this.refuse([key], `"${key}" must be true or false`, `Write it with no quotes, as in: ${key}: false`);
  }

  name(path: Path, given: unknown, of: string): string {
    if (typeof given !== 'string' || this.#isPlain(path, /^(\d+|true|false|null)$/i))
      this.refuse(path, `the name of ${of} must be a string`, 'Use a plain word such as focus, or put it in quotes.');
    if (NAME.test(given)) return given;
    const fix = 'Use only letters, digits, hyphens and underscores.';
    return this.refuse(path, `the name "${gist(given, 40)}" has invalid characters`, fix);
  }

  refuseRepeats(key: string, names: string[]): void {
    const at = names.findIndex((name, index) => names.indexOf(name) < index);
    if (at >= 0) this.refuse([key, at], `"${names[at]}" is a duplicate name in "${key}"`, 'Give each its own name.');
  }

  command(path: Path, given: unknown, what: string): string[] {
    if (typeof given !== 'string') this.refuse(path, `${what} must be one string`, 'Put the whole command in quotes.');
    const argv =
      splitCommand(given) ?? this.refuse(path, `${what} has a quote that is never closed`, 'Close the quote.');
    if (!argv[0]) this.refuse(path, `${what} is empty`, 'Name the program to run.');
    const syntax = shellSyntaxIn(given);
    if (!syntax) return argv;
    const fix = "Put it in a script and name that, or write it as: sh -c '...'";
    return this.refuse(path, `${what} needs a shell for "${syntax}", and is run without one`, fix);
  }

  #isPlain(path: Path, form: RegExp): boolean {
    const node = this.#yaml?.document.getIn(path, true);
    return isScalar(node) && node.type === 'PLAIN' && form.test(node.source ?? '');
  }
}
