import { withTick } from './head.ts';
import { BOM, depthBelow, indentWidth, type Line, lineContent } from './lines.ts';
import type { Box } from './outline.ts';
import { isTask, type Plan, parsePlan } from './parse.ts';

/** A task's lines apart from any place: what follows its bullet, and the lines under it without their margin. */
export interface Block {
  head: string;
  body: string[];
}

/** Collects edits by the line numbers of one plan, and leaves every other byte as it is. */
export class Rewrite {
  readonly #plan: Plan;
  readonly #replaced = new Map<number, string | null>();
  readonly #inserted = new Map<number, string[]>();

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  replace(at: number, change: (text: string) => string): this {
    const text = this.#replaced.has(at) ? this.#replaced.get(at) : this.#plan.layout.lines[at]?.text;
    if (typeof text === 'string') this.#replaced.set(at, change(text));
    return this;
  }

  /** Replaces what follows a line's bullet or hashes. */
  setContent(at: number, content: string): this {
    return this.replace(at, (text) => text.slice(0, planLine(this.#plan, at).start) + content);
  }

  setTick(at: number, ticked: boolean): this {
    return this.replace(at, (text) => withTick(text, ticked));
  }

  remove({ line, end }: { line: number; end: number }): this {
    for (let at = line; at < end; at++) this.#replaced.set(at, null);
    return this;
  }

  insert(before: number, texts: string[]): this {
    const pending = this.#inserted.get(before) ?? [];
    for (const text of texts) pending.push(text);
    this.#inserted.set(before, pending);
    return this;
  }

  /** Adds lines to a task, by default after those it has. */
  append(box: Box, body: string[], before = shortOfUnclosed(this.#plan, box.line, box.end, box.end)): this {
    const margin = marginUnder(this.#plan, box);
    return this.insert(
      before,
      body.map((text) => indented(margin, text)),
    );
  }

  /** Writes a task next to another and in its form, which is a place where it reads as a task too. */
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
    const end = shortOfUnclosed(this.#plan, sibling.line, sibling.end, this.#plan.layout.lines.length);
    return this.insert(end, [...gap, ...texts]);
  }

  text(): string {
    const { lines } = this.#plan.layout;
    let eol = lines[0]?.eol || '\n';
    let text = this.#plan.text.startsWith(BOM) ? BOM : '';
    for (let at = 0; at <= lines.length; at++) {
      for (const added of this.#inserted.get(at) ?? []) text += added + eol;
      const line = lines[at];
      const replacement = this.#replaced.get(at);
      if (!line || replacement === null) continue;
      eol = line.eol || eol;
      text += (replacement ?? line.text) + eol;
    }
    return lines.at(-1)?.eol === '' && text.endsWith(eol) ? text.slice(0, -eol.length) : text;
  }

  apply(): Plan {
    return this.#replaced.size + this.#inserted.size === 0 ? this.#plan : parsePlan(this.text());
  }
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
  return { head: lineContent(head), body: body.map((line) => outdented(line, margin)) };
}

/** Some lines of a task, moved to the margin of the first, which is made an item. */
export function excerptOf(plan: Plan, { line, end }: { line: number; end: number }): string[] {
  const first = planLine(plan, line);
  const rest = plan.layout.lines.slice(line + 1, end).map((below) => outdented(below, indentWidth(first.lead)));
  return first.kind === 'item'
    ? [first.text.slice(first.lead.length), ...rest]
    : [`- ${lineContent(first)}`, ...rest.map((text) => indented('  ', text))];
}

/** The task that stands under no other and holds the given one. */
export function outermost(plan: Plan, box: Box): Box {
  if (box.owner === null) return box;
  return plan.layout.boxes.find((other) => isTask(other) && other.end > box.line) ?? box;
}

/** `end`, or the line between `first` and there at which an unclosed fence or comment starts that runs on to `reach`. */
export function shortOfUnclosed(plan: Plan, first: number, end: number, reach: number): number {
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

/** The margin of the items that a task has, so that tabs stay tabs, or else the one that Markdown asks for. */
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
