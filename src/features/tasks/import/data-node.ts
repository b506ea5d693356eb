import { UserError } from '../../../errors.ts';
import { isRecord } from '../../../formats/json.ts';
import { oneLine, withoutColours } from '../../../formats/text.ts';
import { gist } from '../../../formats/wording.ts';

type Path = (string | number)[];

interface Source {
  name: string;
  lineOf: (path: Path) => number;
}

const YES = /^(?:true|yes|y|on|1)$/i;
const NO = /^(?:false|no|n|off|0|)$/i;
const NULL = /^(?:null|~)$/i;

/** A value in a JSON or YAML file. It knows its path, so that an error can give its line. */
export class DataNode {
  readonly #value: unknown;
  readonly #path: Path;
  readonly #source: Source;

  constructor(value: unknown, path: Path, source: Source) {
    this.#value = value ?? null;
    this.#path = path;
    this.#source = source;
  }

  get isAbsent(): boolean {
    return this.#value === null;
  }

  get isList(): boolean {
    return Array.isArray(this.#value);
  }

  get isRecord(): boolean {
    return isRecord(this.#value);
  }

  /** The key that it, or the list that it is in, stands under. */
  get key(): string {
    return this.#path.findLast((step) => typeof step === 'string') ?? '';
  }

  /** The values of a record. */
  fields(): DataNode[] {
    const entries = this.isRecord ? Object.entries(this.#value as object) : [];
    return entries.map(([key, value]) => new DataNode(value, [...this.#path, key], this.#source));
  }

  /** `dependsOn`, `depends_on` and `Depends-On` are one key. */
  field(name: string): DataNode {
    const bare = (key: string) => key.toLowerCase().replace(/[\s_-]/g, '');
    const entries = this.isRecord ? Object.entries(this.#value as object) : [];
    const [key, value] = entries.find(([key]) => bare(key) === bare(name)) ?? [name, null];
    return new DataNode(value, [...this.#path, key], this.#source);
  }

  /** A single value counts as a list of one. */
  list(): DataNode[] {
    const value = this.#value;
    if (Array.isArray(value)) return value.map((one, at) => new DataNode(one, [...this.#path, at], this.#source));
    return this.isAbsent || value === '' ? [] : [this];
  }

  text(): string {
    const value = this.#value;
    if (this.isRecord) throw this.#wrongType('text', 'Put it in quotes.');
    if (this.isList) return this.texts().join('\n');
    return value === null ? '' : withoutColours(`${value as string | number | boolean}`);
  }

  line(): string {
    return oneLine(this.text());
  }

  texts(): string[] {
    return this.list()
      .map((one) => one.line())
      .filter(Boolean);
  }

  flag(): boolean {
    const text = this.line().replace(NULL, '');
    if (!YES.test(text) && !NO.test(text)) throw this.#wrongType('true or false', 'Write one of the two.');
    return YES.test(text);
  }

  number(): number | null {
    const text = this.line().replace(NULL, '');
    if (Number.isNaN(Number(text))) throw this.#wrongType('a number', 'Write one, such as 1, or leave it out.');
    return text === '' ? null : Number(text);
  }

  error(problem: string, fix: string): UserError {
    const { name, lineOf } = this.#source;
    return new UserError(`${name}:${lineOf(this.#path)}: ${problem}.`, fix);
  }

  #wrongType(wanted: string, fix: string): UserError {
    return this.error(`"${this.key}" must be ${wanted}, not ${gist(JSON.stringify(this.#value), 60)}`, fix);
  }
}

export function requireTitle(entry: DataNode, fix: string): string {
  const title = entry.field('title').line();
  if (title === '') throw entry.error('this item has no "title"', fix);
  return title;
}
