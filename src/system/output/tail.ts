const LF = 0x0a;

/** The last bytes of a stream, in a ring of fixed size. */
export class Tail {
  readonly #ring: Buffer;
  #total = 0;

  constructor(capacity: number) {
    this.#ring = Buffer.allocUnsafe(capacity);
  }

  write(bytes: Buffer): void {
    const kept = bytes.subarray(-this.#ring.length);
    this.#total += bytes.length;
    const beforeWrap = kept.copy(this.#ring, (this.#total - kept.length) % this.#ring.length);
    kept.copy(this.#ring, 0, beforeWrap);
  }

  /** The result starts at the beginning of a line if it can, so that it does not start with half a secret. */
  read(): { kept: Buffer; dropped: number } {
    if (this.#total <= this.#ring.length) return { kept: this.#ring.subarray(0, this.#total), dropped: 0 };
    const oldest = this.#total % this.#ring.length;
    const ordered = Buffer.concat([this.#ring.subarray(oldest), this.#ring.subarray(0, oldest)]);
    const kept = ordered.subarray(ordered.subarray(0, -1).indexOf(LF) + 1);
    return { kept, dropped: this.#total - kept.length };
  }
}
