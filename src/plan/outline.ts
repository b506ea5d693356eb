import { type Field, readField } from './fields.ts';
import { type Head, readHead } from './head.ts';
import { headingTasks } from './heading-tasks.ts';
import { markOrder } from './implied-order.ts';
import { depthBelow, isNested, type Line, type LineRange, lineContent, readLine } from './lines.ts';
import { markRepeats } from './repeats.ts';
import { headingText, sectionsOf } from './sections.ts';
import { type Aside, asideInTitle, asideUnder } from './set-aside.ts';
import { statusBelow } from './stated-status.ts';

/** A checkbox item or heading, with the lines that belong to it. */
export interface Box extends Head, LineRange {
  /** An `aside` is no work to do now: a criterion, future work, or something crossed out. */
  role: 'task' | 'step' | 'aside';
  /** The line of the nearest task that it is nested under. */
  owner: number | null;
  section: string | null;
  /** A task's fields, including any that are written under its steps. Other boxes have none. */
  fields: Field[];
  /** Set on a task whose own line has no box, such as `### Task 3: Search`. It is ticked when its steps are. */
  isImplied?: true;
  aside?: Aside;
  /** The line of the task that this box lists a second time. It is ticked along with that. */
  repeats?: number;
  /** What a section such as "Blocked" says of this task. */
  listedAsBlocked?: string;
  /** The tasks that it follows by the author's words, with no `after:`. */
  waitsFor?: Box[];
  /** In a tool's list, a box that only heads these tasks is an aside, and is ticked with the last of them. */
  subTasks?: Box[];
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
  /** Why the boxes in this scope are not tasks. */
  aside: Aside | null;
  /** What has come under a label so far. That decides where the label ends. */
  holds: 'nothing' | 'text' | 'list' | 'labels';
}

const LABEL = /^[^\p{L}\d*_]{0,8}(?:(\*\*|__)[^*_]+\1\s*(?:\([^()]*\))?:?|.*:[*_]{0,2})$|^<summary>.*<\/summary>$/u;
const WORK_LABEL = /\b(?:tasks?|steps|to ?do|implementation|(?:phase|priority) \d)\b/i;

/** A box that only says that a list is empty. */
const PLACEHOLDER = /^\W*(?:none|nothing|n\/a|empty)(?: (?:yet|currently|so far))?\W*(?:$|[-–—(])/i;

/**
 * Finds the boxes in a plan's lines, with the role, extent and fields of each. Whether a heading is a task depends on
 * the boxes under it, so a plan that has such headings is read twice.
 */
export function readOutline(lines: Line[], { mayAddBoxes = true } = {}): Outline {
  const plain = new OutlineReader(lines, new Map()).read();
  const sections = sectionsOf(lines, plain.boxes);
  const implied = headingTasks(lines, sections, plain.boxes, mayAddBoxes);
  const { boxes, passedOver } = implied.size > 0 ? new OutlineReader(lines, implied).read() : plain;
  markRepeats(lines, sections, boxes);
  markOrder(lines, boxes);
  const repeats = new Set(boxes.flatMap(({ line, repeats }) => (repeats === undefined ? [] : line + 1)));
  return { boxes, passedOver: passedOver.filter(({ line }) => !repeats.has(line)) };
}

/** Walks the lines once, with a stack of the scopes that the current line is nested in. */
class OutlineReader {
  readonly #lines: Line[];
  /** The tasks that have no box, by their lines. */
  readonly #implied: ReadonlyMap<number, Head>;
  readonly #outline: Outline = { boxes: [], passedOver: [] };
  readonly #scopes: Scope[] = [];
  /** The line after the last one that had content. */
  #end = 0;
  #title: Line | undefined;

  constructor(lines: Line[], implied: ReadonlyMap<number, Head>) {
    this.#lines = lines;
    this.#implied = implied;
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
    const implied = this.#implied.get(at);
    const head = implied ?? (kind === 'label' ? null : readHead(line));
    if (head && (head.id !== null || !PLACEHOLDER.test(head.title))) this.#addBox(scope, head, at);
    else if (kind !== 'item' || this.#mayHoldBoxes(line, at)) {
      const name = headingText(line);
      if (kind === 'heading') scope.section = name;
      if (aside !== null && !aside.sparesNumbered) return;
      const own = asideUnder(name) ?? (kind === 'heading' ? this.#asideByStatus(name, at) : null);
      // The criteria of optional work are optional too.
      scope.aside = aside && own ? { ...aside, sparesNumbered: own.sparesNumbered } : (own ?? aside);
    }
  }

  #asideByStatus(name: string, at: number): Aside | null {
    const { status, text } = statusBelow(this.#lines, at) ?? {};
    if (status !== 'deferred' && status !== 'blocked') return null;
    return { kind: status, reason: `${name}, ${text}`, sparesNumbered: true };
  }

  #mayHoldBoxes(line: Line, at: number): boolean {
    const next = this.#lines[at + 1];
    return next !== undefined && (next.kind === 'blank' || isNested(line, next));
  }

  #addBox(scope: Scope, head: Head, at: number): void {
    const { task, section } = scope;
    const { mark, id } = head;
    const aside = this.#asideOf(scope, head, at);
    // Under a finished task, a ticked box is a step that was ticked with it, unless it has an id of its own.
    const isStep = task !== null && (task.mark === 'open' || (mark === 'ticked' && id === null));
    const role = aside ? 'aside' : isStep ? 'step' : 'task';
    const box: Box = { ...head, role, line: at, end: at + 1, owner: task?.line ?? null, section, fields: [] };
    if (aside) box.aside = aside;
    if (this.#implied.has(at)) box.isImplied = true;
    scope.box = box;
    scope.aside = aside && { ...aside, sparesNumbered: undefined };
    this.#outline.boxes.push(box);
    if (role === 'task') scope.task = box;
    if (aside && mark !== 'ticked') this.#outline.passedOver.push({ line: at + 1, heading: aside.reason });
  }

  #asideOf({ task, aside }: Scope, { mark, id, title }: Head, at: number): Aside | null {
    const inHeading = task !== null && (task.isImplied || this.#lines[task.line]?.kind === 'heading');
    // A heading's task has its own criteria to meet, so they are ticked with it.
    const isOwnCriterion =
      aside?.kind === 'criteria' && inHeading && id === null && (task.mark === 'open' || mark === 'ticked');
    if (aside && !aside.sparesNumbered && !isOwnCriterion) return aside;
    if (mark === 'dropped') return { kind: 'crossed-out', reason: CROSSED_OUT };
    if (isOwnCriterion || mark === 'ticked' || id !== null || this.#implied.has(at)) return null;
    if (task?.isImplied && task.mark === 'ticked')
      return aside ?? { kind: 'leftover', reason: `${task.title}, which is done` };
    return aside ?? asideInTitle(title);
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
