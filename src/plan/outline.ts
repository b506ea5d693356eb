import { type Field, readField } from './fields.ts';
import { type Head, readHead } from './head.ts';
import { depthBelow, isNested, type Line, type LineRange, lineContent, readLine } from './lines.ts';
import { setsAside } from './set-aside.ts';

/** A checkbox item or heading, with the lines that belong to it. */
export interface Box extends Head, LineRange {
  /** An `aside` is no work to do now: a criterion, future work, or something crossed out. */
  role: 'task' | 'step' | 'aside';
  /** The line of the nearest task that it is nested under. */
  owner: number | null;
  section: string | null;
  /** A task's fields, including any that are written under its steps. Other boxes have none. */
  fields: Field[];
}

/** The heading under which a box that was crossed out is passed over. */
export const CROSSED_OUT = 'crossed out';

export interface Outline {
  boxes: Box[];
  /** The open boxes that are not read as tasks, each with the heading or other reason for that. */
  passedOver: { line: number; heading: string }[];
}

/** A heading, an item, or a label such as "**Done when:**", under which the following lines can be nested. */
interface Scope {
  kind: 'heading' | 'item' | 'label';
  line: Line;
  box: Box | null;
  task: Box | null;
  section: string | null;
  /** The heading or other reason for which the boxes in this scope are not tasks. */
  aside: string | null;
  /** What has come under a label so far. That decides where the label ends. */
  holds: 'nothing' | 'text' | 'list' | 'labels';
}

const LABEL = /^[^\p{L}\d*_]{0,8}(?:(\*\*|__)[^*_]+\1\s*(?:\([^()]*\))?:?|.*:[*_]{0,2})$|^<summary>.*<\/summary>$/u;
const WORK_LABEL = /\b(?:tasks?|steps|to ?do|implementation|(?:phase|priority) \d)\b/i;

function headingText(line: Line): string {
  return lineContent(line)
    .replace(/\s#+$|<\/?(?:summary|b|strong)>|\*\*|__/g, '')
    .replace(/:$/, '')
    .trim();
}

/** Finds the boxes in a plan's lines, with the role, extent and fields of each. */
export function readOutline(lines: Line[]): Outline {
  return new OutlineReader(lines).read();
}

/** Walks the lines once, with a stack of the scopes that the current line is nested in. */
class OutlineReader {
  readonly #lines: Line[];
  readonly #outline: Outline = { boxes: [], passedOver: [] };
  readonly #scopes: Scope[] = [];
  /** The line after the last one that had content. */
  #end = 0;
  #title: Line | undefined;

  constructor(lines: Line[]) {
    this.#lines = lines;
  }

  read(): Outline {
    this.#title = this.#lines.find((line) => line.kind !== 'blank' && line.kind !== 'verbatim');
    for (let at = 0, line = this.#lines[0]; line; line = this.#lines[at]) at = this.#readFrom(line, at);
    this.#leaveWhile(() => true);
    return this.#outline;
  }

  /** Returns the next line to read. */
  #readFrom(line: Line, at: number): number {
    if (line.opens) return this.#readVerbatim(line, at, at + line.opens.length);
    if (line.kind === 'blank') return at + 1;
    if (line.kind === 'rule') {
      this.#leaveWhile((scope) => scope.kind !== 'heading' && !isNested(scope.line, line));
      return at + 1;
    }
    const isLabel = line.kind === 'heading' || (line.kind === 'text' && LABEL.test(lineContent(line)));
    const continuesParagraph =
      line.kind === 'text' && !isLabel && at === this.#end && this.#lines[at - 1]?.kind !== 'verbatim';
    if (!continuesParagraph) this.#leaveItemsFor(line);
    if (line.kind === 'heading' && !this.#scopes.some((scope) => scope.kind === 'item')) this.#readHeading(line, at);
    else {
      if (!continuesParagraph) this.#updateLabel(line, isLabel);
      const task = this.#scopes.at(-1)?.task;
      const field = task && readField(this.#lines, at);
      if (field) {
        task.fields.push(field);
        this.#end = field.end;
        return field.end;
      }
      if (line.kind === 'item') this.#enter('item', line, at);
      else if (isLabel) this.#enter('label', line, at);
    }
    this.#end = at + 1;
    return this.#end;
  }

  #readVerbatim(line: Line, at: number, end: number): number {
    const top = this.#scopes.at(-1);
    // An unindented comment does not separate a task from the fields below it.
    if (line.opens?.kind === 'comment' && !(top && isNested(top.line, line))) return end;
    this.#leaveItemsFor(line);
    if (line.opens?.kind === 'indented' && !this.#scopes.at(-1)?.task) {
      for (const hidden of openBoxesIn(this.#lines, at, end)) {
        this.#outline.passedOver.push({ line: hidden + 1, heading: 'indented as code' });
      }
    }
    this.#end = end;
    return end;
  }

  #readHeading(line: Line, at: number): void {
    this.#leaveWhile((scope) => scope.kind !== 'heading' || scope.line.level >= line.level);
    // A document title such as "# Future work" does not set aside the sections under it.
    const top = this.#scopes.at(-1);
    if (top && top.line === this.#title && top.line.level === 1) top.aside = null;
    this.#enter('heading', line, at);
  }

  #leaveItemsFor(line: Line): void {
    const scopes = this.#scopes;
    for (let at = scopes.length - 1, scope = scopes[at]; scope && scope.kind !== 'heading'; scope = scopes[--at]) {
      if (scope.kind !== 'item') continue;
      if (isNested(scope.line, line)) return;
      this.#leaveWhile(() => scopes.length > at);
    }
  }

  /** A label covers the list that follows it. If more labels follow it directly, it covers all of their lists. */
  #updateLabel(line: Line, isLabel: boolean): void {
    if (this.#scopes.at(-1)?.kind !== 'label') return;
    const ends = (scope: Scope): boolean => {
      if (scope.kind !== 'label') return false;
      if (depthBelow(scope.line, line) < -1) return true;
      if (!isLabel) return scope.holds === 'list' && line.kind === 'text';
      if (this.#scopes.at(-2)?.kind === 'label') return true;
      return scope.aside === null || WORK_LABEL.test(line.text) || scope.holds === 'list' || scope.holds === 'text';
    };
    this.#leaveWhile(ends);
    const label = this.#scopes.at(-1);
    if (label?.kind !== 'label' || label.holds === 'labels') return;
    if (isLabel) label.holds = 'labels';
    else label.holds = line.kind === 'item' ? 'list' : 'text';
  }

  #enter(kind: Scope['kind'], line: Line, at: number): void {
    const { task = null, section = null, aside = null } = this.#scopes.at(-1) ?? {};
    const scope: Scope = { kind, line, box: null, task, section, aside, holds: 'nothing' };
    this.#scopes.push(scope);
    const head = kind === 'label' ? null : readHead(line);
    if (head) this.#addBox(scope, head, at);
    else if (kind !== 'item' || this.#mayHoldBoxes(line, at)) {
      const name = headingText(line);
      if (kind === 'heading') scope.section = name;
      if (aside === null && setsAside(name)) scope.aside = name;
    }
  }

  #mayHoldBoxes(line: Line, at: number): boolean {
    const next = this.#lines[at + 1];
    return next !== undefined && (next.kind === 'blank' || isNested(line, next));
  }

  #addBox(scope: Scope, { mark, id, title, typedTitle }: Head, at: number): void {
    const { task, section } = scope;
    if (mark === 'dropped') scope.aside ??= CROSSED_OUT;
    // Under a finished task, a ticked box is a step that was ticked with it, unless it has an id of its own.
    const isStep = task !== null && (task.mark === 'open' || (mark === 'ticked' && id === null));
    const role = scope.aside !== null ? 'aside' : isStep ? 'step' : 'task';
    const owner = task?.line ?? null;
    scope.box = { mark, id, title, typedTitle, role, line: at, end: at + 1, owner, section, fields: [] };
    this.#outline.boxes.push(scope.box);
    if (role === 'task') scope.task = scope.box;
    if (scope.aside !== null && mark !== 'ticked')
      this.#outline.passedOver.push({ line: at + 1, heading: scope.aside });
  }

  #leaveWhile(ends: (scope: Scope) => boolean): void {
    for (let top = this.#scopes.at(-1); top && ends(top); top = this.#scopes.at(-1)) {
      if (top.box) top.box.end = this.#end;
      this.#scopes.pop();
    }
  }
}

/** The lines of a block of code or a comment that would be open boxes anywhere else. */
export function openBoxesIn(lines: Line[], first: number, end: number): number[] {
  return lines.slice(first, end).flatMap(({ text }, offset) => {
    const line = readLine(text);
    return line.kind !== 'text' && readHead(line)?.mark === 'open' ? [first + offset] : [];
  });
}
