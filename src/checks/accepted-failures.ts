import { join } from 'node:path';
import { messageOf, UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { plainText } from '../formats/text.ts';
import { readIfPresent, writeWhole } from '../system/files.ts';

/** The tests that the user allows to fail, for each check's command. Once made, the list only shrinks. */
export class AcceptedFailures {
  readonly #file: string;
  readonly #byCommand: Map<string, string[]>;
  #isUnsaved = false;
  readonly exists: boolean;
  #acceptsAny: boolean;

  /** `acceptsCurrentFailures`: the user asked to accept the tests that fail now. That counts only if no list exists yet. */
  constructor(root: string, { acceptsCurrentFailures = false } = {}) {
    this.#file = join(root, LAYOUT.acceptedFailures);
    const text = readIfPresent(this.#file);
    this.exists = text !== null;
    this.#acceptsAny = acceptsCurrentFailures && !this.exists;
    this.#byCommand = parse(text ?? '{}');
  }

  get names(): string[] {
    return [...this.#byCommand.values()].flat();
  }

  /** From now on only the listed tests may fail. Returns whether any test could until now. */
  stopAccepting(): boolean {
    const wasAccepting = this.#acceptsAny;
    this.#acceptsAny = false;
    return wasAccepting;
  }

  concerns(command: string): boolean {
    return this.#acceptsAny || this.#byCommand.has(command);
  }

  covers(command: string, failed: readonly string[]): boolean {
    const accepted = new Set(this.#byCommand.get(command));
    return failed.length > 0 && (this.#acceptsAny || failed.every((name) => accepted.has(name)));
  }

  /** Shrinks the list to the tests that still fail, all of which `covers` has allowed. */
  narrowTo(command: string, failed: readonly string[]): void {
    const names = [...new Set(failed)].sort();
    if (names.length === (this.#byCommand.get(command)?.length ?? 0)) return;
    if (names.length === 0) this.#byCommand.delete(command);
    else this.#byCommand.set(command, names);
    this.#isUnsaved = true;
  }

  /** Returns whether there was anything to write. */
  save(): boolean {
    if (!this.#isUnsaved) return false;
    writeWhole(this.#file, `${JSON.stringify(Object.fromEntries(this.#byCommand), null, 2)}\n`);
    this.#isUnsaved = false;
    return true;
  }
}

function parse(text: string): Map<string, string[]> {
  try {
    const entries = Object.entries<unknown>(JSON.parse(plainText(text)));
    const isNames = (value: unknown) => Array.isArray(value) && value.every((name) => typeof name === 'string');
    if (entries.every((entry): entry is [string, string[]] => isNames(entry[1]))) return new Map(entries);
    throw new Error("each check's command needs a list of test names");
  } catch (error) {
    throw new UserError(
      `${LAYOUT.acceptedFailures}: ${messageOf(error)}`,
      'Fix it, or delete it and run vralphy build --accept-failures.',
    );
  }
}
