const LF = 0x0a;
export const MAX_LINE_BYTES = 2 * 1024 * 1024;

/**
 * Regroups a pipe's chunks into blocks of whole lines, and cuts a line that is too long. Only the last block can lack
 * its LF. To keep memory use low, a block is not decoded, and its buffer is reused once `onBlock` returns.
 */
export function splitLines(onBlock: (block: Buffer) => void) {
  let unfinished: Buffer | undefined;
  let length = 0;

  function keep(bytes: Buffer): Buffer {
    unfinished ??= Buffer.allocUnsafe(MAX_LINE_BYTES + 1);
    length += bytes.copy(unfinished, length, 0, Math.min(bytes.length, MAX_LINE_BYTES - length));
    return unfinished;
  }

  function flush(): void {
    if (unfinished && length > 0) onBlock(unfinished.subarray(0, length));
    length = 0;
  }

  function write(chunk: Buffer): void {
    const end = chunk.lastIndexOf(LF) + 1;
    const start = length > 0 ? chunk.indexOf(LF) + 1 : 0;
    if (start > 0) {
      const line = keep(chunk.subarray(0, start - 1));
      line[length++] = LF;
      flush();
    }
    if (end > start) onBlock(chunk.subarray(start, end));
    if (end < chunk.length) keep(chunk.subarray(end));
  }

  return { write, end: flush };
}
