import { LineCursor } from '../../journal/line-cursor.ts';
import { type Overflow, readOverflow } from '../../system/output/overflow.ts';

/** A read position in the log of an engine, check or hook, which may still be growing. No line is given twice. */
export class LogCursor {
  readonly #file: string;
  readonly #lines: LineCursor;
  /** The last overflow piece that was read. Once there is one, the log's tail would only repeat the pieces. */
  #piece = 0;

  constructor(file: string) {
    this.#file = file;
    this.#lines = new LineCursor(file);
  }

  /** With `isLast`, a line that lacks its end is given too. */
  *lines(isLast: boolean): Generator<string> {
    const overflow = readOverflow(this.#file);
    if (overflow && (this.#piece > 0 || !overflow.isClosed)) return yield* this.#withOverflow(overflow);
    yield* this.#lines.lines();
    if (isLast && this.#lines.unfinished) yield this.#lines.unfinished;
  }

  *#withOverflow({ headBytes, pieces }: Overflow): Generator<string> {
    yield* this.#lines.lines(headBytes);
    for (const { number, text } of pieces) {
      if (number <= this.#piece) continue;
      if (number > this.#piece + 1) yield '[some output left out]';
      this.#piece = number;
      yield* text.replace(/\n$/, '').split('\n');
    }
  }
}
