import { type Field, readField } from './fields.ts';
import { type Head, readHead } from './head.ts';
import { depthBelow, isNested, type Line, lineContent, readLine } from './lines.ts';
import { setsAside } from './set-aside.ts';

/** A checkbox item or heading, with the lines that belong to it. */
export interface Box extends Head {
  role: 'task' | 'step' | 'aside';
  /** Its lines, from 0, without `end`. */
  line: number;
  end: number;
  /** The line of the nearest task that it stands under. */
  owner: number | null;
  /** The headings without a box that it stands under, outermost first. */
  headings: Line[];
  section: string | null;
  /** Of a task, with those under its steps. */
  fields: Field[];
}

export interface Outline {
  boxes: Box[];
  /** Open boxes that are no tasks, each with the heading or other cause. */
  passedOver: { line: number; heading: string }[];
}

/** A heading, item or label that the lines after it can stand under. */
interface Scope {
  kind: 'heading' | 'item' | 'label';
  line: Line;
  box: Box | null;
  task: Box | null;
  headings: Line[];
  section: string | null;
  /** What sets the boxes here aside. */
  aside: string | null;
  /** Of a label: whether it has had its list, or has labels of its own. */
  holds: 'nothing' | 'text' | 'list' | 'labels';
}

const LABEL = /^[^\p{L}\d*_]{0,8}(?:(\*\*|__)[^*_]+\1\s*(?:\([^()]*\))?:?|.*:[*_]{0,2})$|^<summary>.*<\/summary>$/u;
const WORK_LABEL = /\b(?:tasks?|steps|to ?do|implementation|(?:phase|priority) \d)\b/i;

export function headingText(line: Line): string {
  return lineContent(line)
    .replace(/\s#+$|<\/?(?:summary|b|strong)>|\*\*|__/g, '')
    .replace(/:$/, '')
    .trim();
}

export class Outliner {
  readonly #lines: Line[];
  readonly #outline: Outline = { boxes: [], passedOver: [] };
  readonly #scopes: Scope[] = [];
  /** Just past the last line that had content. */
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
    const runsOn = line.kind === 'text' && !isLabel && at === this.#end && this.#lines[at - 1]?.kind !== 'verbatim';
    if (!runsOn) this.#leaveItemsFor(line);
    if (line.kind === 'heading' && !this.#scopes.some((scope) => scope.kind === 'item')) this.#readHeading(line, at);
    else {
      if (!runsOn) this.#settleLabel(line, isLabel);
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
    // A comment in the margin does not part a task from its fields.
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
    // The document's title says nothing about its sections.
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

  /** A label holds the list after it, or, when labels follow it directly, all of theirs. */
  #settleLabel(line: Line, isLabel: boolean): void {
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
    const { task = null, headings = [], section = null, aside = null } = this.#scopes.at(-1) ?? {};
    const scope: Scope = { kind, line, box: null, task, headings, section, aside, holds: 'nothing' };
    this.#scopes.push(scope);
    const head = kind === 'label' ? null : readHead(line);
    if (head) this.#addBox(scope, head, at);
    else if (kind !== 'item' || this.#mayHoldBoxes(line, at)) {
      const name = headingText(line);
      if (kind === 'heading') {
        scope.headings = [...headings, line];
        scope.section = name;
      }
      if (aside === null && setsAside(name)) scope.aside = name;
    }
  }

  #mayHoldBoxes(line: Line, at: number): boolean {
    const next = this.#lines[at + 1];
    return next !== undefined && (next.kind === 'blank' || isNested(line, next));
  }

  #addBox(scope: Scope, { mark, id, title, typedTitle }: Head, at: number): void {
    const { task, headings, section } = scope;
    if (mark === 'dropped') scope.aside ??= 'crossed out';
    // An id tells a finished task under a finished task from a step that was ticked with it.
    const isStep = task !== null && (task.mark === 'open' || (mark === 'ticked' && id === null));
    const role = scope.aside !== null ? 'aside' : isStep ? 'step' : 'task';
    const owner = task?.line ?? null;
    scope.box = { mark, id, title, typedTitle, role, line: at, end: at + 1, owner, headings, section, fields: [] };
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

/** The lines of a stretch of code or comment that would be open boxes anywhere else. */
export function openBoxesIn(lines: Line[], first: number, end: number): number[] {
  return lines.slice(first, end).flatMap(({ text }, offset) => {
    const line = readLine(text);
    return line.kind !== 'text' && readHead(line)?.mark === 'open' ? [first + offset] : [];
  });
}
