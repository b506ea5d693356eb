import { readHead, withTick } from './head.ts';
import { BOM, depthBelow, indentWidth, type Line, type LineRange, lineContent, readLine } from './lines.ts';
import type { Box } from './outline.ts';
import { boxIndexFrom, type Plan, parsePlan } from './parse.ts';

/** A task's text, ready to be written anywhere: what follows its bullet, and the lines under it without indentation. */
export interface Block {
  head: string;
  body: string[];
}

/**
 * Collects edits by the line numbers of one plan, and makes them all with one parse. Every other byte stays as it is.
 */
export class Rewrite {
  readonly #plan: Plan;
  readonly #replaced = new Map<number, string[]>();
  readonly #inserted = new Map<number, string[]>();

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** Edits one line, unless that has been removed. */
  editLine(at: number, change: (text: string) => string): this {
    this.#replaced.set(at, this.#textsAt(at).map(change));
    return this;
  }

  /** Replaces what follows a line's bullet or hashes. */
  setContent(at: number, content: string): this {
    return this.editLine(at, (text) => text.slice(0, planLine(this.#plan, at).start) + content);
  }

  /** A task's line that has no box is given one. */
  setTick(at: number, ticked: boolean): this {
    return this.editLine(at, (text) => {
      const line = readLine(text);
      const boxed = readHead(line) ? text : `${text.slice(0, line.start)}[ ] ${text.slice(line.start)}`;
      return withTick(boxed, ticked);
    });
  }

  replace(range: LineRange, texts: string[]): this {
    for (let at = range.line; at < range.end; at++) this.#replaced.set(at, at === range.line ? texts : []);
    return this;
  }

  remove(range: LineRange): this {
    return this.replace(range, []);
  }

  /** Removes some lines, and returns them as they have been edited so far, with whatever was added below each. */
  cut(range: LineRange): string[] {
    const texts: string[][] = [];
    for (let at = range.line; at < range.end; at++) {
      texts.push(this.#textsAt(at), this.#inserted.get(at + 1) ?? []);
      this.#inserted.delete(at + 1);
    }
    this.remove(range);
    return texts.flat();
  }

  insert(before: number, texts: string[]): this {
    const pending = this.#inserted.get(before) ?? [];
    for (const text of texts) pending.push(text);
    this.#inserted.set(before, pending);
    return this;
  }

  /** Adds lines at the end of a task. */
  append(box: Box, body: string[]): this {
    const before = insertionPoint(this.#plan, box.line, box.end, box.end);
    const margin = marginUnder(this.#plan, box);
    return this.insert(
      before,
      body.map((text) => indented(margin, text)),
    );
  }

  /** Writes a task next to another, with the same bullet and indentation, so that it is read as a task too. */
  place(block: Block, side: 'before' | 'after', sibling: Box): this {
    const line = planLine(this.#plan, sibling.line);
    const isHeading = line.kind === 'heading';
    // An indented heading would nest under the item above it.
    const lead = isHeading ? line.lead.replace(/^\s+$/, '') : line.lead;
    const opening = `${lead}${isHeading ? '#'.repeat(line.level) : bulletOf(line)} `;
    const margin = isHeading ? lead : ownMargin(line);
    const texts = [opening + block.head, ...block.body.map((text) => indented(margin, text))];
    const gap = isHeading ? [lead.trimEnd()] : [];
    if (side === 'before') return this.insert(sibling.line, [...texts, ...gap]);
    const end = insertionPoint(this.#plan, sibling.line, sibling.end, this.#plan.layout.lines.length);
    return this.insert(end, [...gap, ...texts]);
  }

  /** Parses the edited text. A new line ends as the line above it does. */
  apply(): Plan {
    return this.#replaced.size + this.#inserted.size === 0 ? this.#plan : parsePlan(this.text(), this.#plan.path);
  }

  text(): string {
    const { lines } = this.#plan.layout;
    let eol = lines[0]?.eol || '\n';
    let text = this.#plan.text.startsWith(BOM) ? BOM : '';
    for (let at = 0; at <= lines.length; at++) {
      for (const added of this.#inserted.get(at) ?? []) text += added + eol;
      eol = lines[at]?.eol || eol;
      for (const kept of this.#textsAt(at)) text += kept + eol;
    }
    const lacksLastEol = lines.at(-1)?.eol === '';
    return lacksLastEol && text.endsWith(eol) ? text.slice(0, -eol.length) : text;
  }

  #textsAt(at: number): string[] {
    return this.#replaced.get(at) ?? textsOf(this.#plan, { line: at, end: at + 1 });
  }
}

export function textsOf(plan: Plan, { line, end }: LineRange): string[] {
  return plan.layout.lines.slice(line, end).map(({ text }) => text);
}

export function planLine(plan: Plan, at: number): Line {
  const line = plan.layout.lines[at];
  if (!line) throw new RangeError(`The plan has no line ${at + 1}.`);
  return line;
}

export function blockOf(plan: Plan, box: Box, end = box.end): Block {
  const head = planLine(plan, box.line);
  const body = plan.layout.lines.slice(box.line + 1, end);
  const widest = indentWidth(head.kind === 'heading' ? head.lead : ownMargin(head));
  const margin = body.reduce(
    (least, line) => (line.kind === 'item' ? Math.min(least, indentWidth(line.lead)) : least),
    widest,
  );
  return {
    head: `${box.isImplied ? `[${box.mark === 'ticked' ? 'x' : ' '}] ` : ''}${lineContent(head)}`,
    body: body.map((line) => outdented(line, margin)),
  };
}

/** Some lines of a task as an unindented list item, ready to be appended to a task. */
export function excerptOf(plan: Plan, { line, end }: LineRange): string[] {
  const first = planLine(plan, line);
  const rest = plan.layout.lines.slice(line + 1, end).map((below) => outdented(below, indentWidth(first.lead)));
  return first.kind === 'item'
    ? [first.text.slice(first.lead.length), ...rest]
    : [`- ${lineContent(first)}`, ...rest.map((text) => indented('  ', text))];
}

/** The outermost task that a box is nested under, or the box itself. */
export function outermost(plan: Plan, box: Box): Box {
  const owner = box.owner === null ? undefined : plan.layout.boxes[boxIndexFrom(plan, box.owner)];
  return owner ? outermost(plan, owner) : box;
}

/**
 * Where to add lines at the end of a range. That is `end`, unless a fence or comment in the range is never closed and
 * runs on to the line `reach`. It would hide the new lines, so they go above it.
 */
export function insertionPoint(plan: Plan, first: number, end: number, reach: number): number {
  for (let at = first; at < end; at++) {
    const { opens } = planLine(plan, at);
    if (opens && !opens.closed && at + opens.length >= reach) return at;
  }
  return end;
}

function bulletOf(item: Line): string {
  return item.text.slice(item.lead.length, item.start).replaceAll('#', '').trim();
}

function ownMargin(item: Line): string {
  const bullet = bulletOf(item);
  return item.lead + ' '.repeat(/^\d+[.)]$/.test(bullet) ? bullet.length + 1 : 2);
}

/** The indentation of the items that a task already has, so that tabs stay tabs, or else what Markdown requires. */
function marginUnder(plan: Plan, box: Box): string {
  const head = planLine(plan, box.line);
  if (head.kind === 'heading') return head.lead;
  const next = plan.layout.lines[box.line + 1];
  const isModel = box.end > box.line + 1 && next?.kind === 'item' && depthBelow(head, next) <= 4;
  return isModel ? next.lead : ownMargin(head);
}

function indented(margin: string, text: string): string {
  return text === '' ? margin.trimEnd() : margin + text;
}

function outdented(line: Line, columns: number): string {
  const spare = line.lead.replace(/[^\t]*\t/g, (run) => run.slice(0, -1).padEnd(indentWidth(run)));
  return spare.slice(columns) + line.text.slice(line.lead.length);
}
