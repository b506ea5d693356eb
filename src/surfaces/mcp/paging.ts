import * as z from 'zod';
import { clip } from '../../formats/text.ts';

/** About 6,000 tokens, which is less than clients accept from one call. */
export const LONGEST_RESULT = 24_000;
/** The room for a page's items. The rest is for the result's other fields. */
export const PAGE_CHARS = LONGEST_RESULT - 2000;
export const LONGEST_ITEM = 8000;

export const LIMIT = z.int().min(1).max(500).default(100).describe('The most to return. A page may hold fewer.');
export const PAGING = {
  offset: z.int().min(0).default(0).describe('How many to skip: nextOffset of the page before.'),
  limit: LIMIT,
};

/** The value, with its longest texts and lists cut short as far as it takes to fit as JSON. Each cut is marked. */
export function cutToFit(value: unknown, maxChars: number): unknown {
  let json = JSON.stringify(value);
  for (let room = maxChars; json.length > maxChars && room > 1; room = Math.floor(room * 0.75)) {
    json = JSON.stringify(value, (_, part: unknown) => shortened(part, room));
  }
  return JSON.parse(json);
}

function shortened(part: unknown, room: number): unknown {
  if (typeof part === 'string') return clip(part, room);
  const most = Math.ceil(room / 40);
  return Array.isArray(part) && part.length > most ? [...part.slice(0, most), `… ${part.length - most} more`] : part;
}

/** Takes items until it has `limit` of them, or no room for the next. */
export class Page {
  readonly items: unknown[] = [];
  /** An item did not fit. */
  hasMore = false;
  readonly #limit: number;
  #chars = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  take(item: unknown): boolean {
    const small = cutToFit(item, LONGEST_ITEM);
    this.#chars += JSON.stringify(small).length + 1;
    this.hasMore = this.items.length === this.#limit || this.#chars > PAGE_CHARS;
    if (!this.hasMore) this.items.push(small);
    return !this.hasMore;
  }
}

/** Reads no further than the page's end. `nextOffset` is `null` on the last page. */
export async function pageOf(
  all: Iterable<unknown> | AsyncIterable<unknown>,
  { offset, limit }: { offset: number; limit: number },
): Promise<{ items: unknown[]; nextOffset: number | null }> {
  const page = new Page(limit);
  let index = 0;
  for await (const item of all) if (index++ >= offset && !page.take(item)) break;
  return { items: page.items, nextOffset: page.hasMore ? offset + page.items.length : null };
}
