import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';

const CHUNK_BYTES = 32 * 1024;

/** A read position in a file that only grows. Each read costs only what was added since the last one. */
export class LineCursor {
  readonly #file: string;
  readonly #decoder = new StringDecoder();
  #offset = 0;
  /** What follows the last line feed. */
  unfinished = '';

  constructor(file: string) {
    this.#file = file;
  }

  /** The new whole lines, up to the byte `limit`. A missing file has none. */
  *lines(limit = Number.POSITIVE_INFINITY): Generator<string> {
    const end = Math.min(limit, statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0);
    if (this.#offset >= end) return;
    const descriptor = openSync(this.#file, 'r');
    try {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      while (this.#offset < end) {
        const wanted = Math.min(CHUNK_BYTES, end - this.#offset);
        const read = readSync(descriptor, chunk, 0, wanted, this.#offset);
        if (read === 0) return;
        this.#offset += read;
        const lines = this.#decoder.write(chunk.subarray(0, read)).split('\n');
        lines[0] = this.unfinished + lines[0];
        this.unfinished = lines.pop() ?? '';
        yield* lines;
      }
    } finally {
      closeSync(descriptor);
    }
  }
}
