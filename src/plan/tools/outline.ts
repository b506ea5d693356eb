// Finds the boxes of a tool's task list. Unlike in other plans, the author's ids say which boxes are tasks.

import { groupBy } from '../../formats/group-by.ts';
import { readField } from '../fields.ts';
import { type Head, readHead } from '../head.ts';
import { isNested, type Line, lineContent } from '../lines.ts';
import { type Box, CROSSED_OUT, type Outline } from '../outline.ts';
import { setsAside } from '../set-aside.ts';
import { idKey } from '../task-id.ts';
import { ADDED_HEADING, type ListFormat } from './list-format.ts';

export interface Section {
  name: string;
  level: number;
  /** The text between the heading and its first box. */
  intro: string[];
}

/** A box, with its place in the list. */
export interface Entry {
  box: Box;
  /** The headings above it, outermost first, without the document's title. */
  sections: Section[];
  /** The box that it is nested under or, as `2.1` under `2`, numbered under. */
  parent: Entry | null;
  isOptional: boolean;
  /** It is one of vralphy's own tasks, below the author's list. */
  isAdded: boolean;
}

export interface ListOutline extends Outline {
  entries: Entry[];
  /** The lines that belong to no box. */
  prose: string[];
}

const OPTIONAL_MARK = /(?<=^[^\]]*\])\\?\*(?!\*)/;
const AUTHORS_ID =
  /^([*_`]{0,3})\[?(?:task )?(T-?\d{1,9}(?:[a-z]|\.\d+|-[a-z]+\b)?|\d{1,4}(?:\.\d{1,4})+[a-z]?|\d{1,4}(?=[.):]|[*_]{2})|(?<=task )\d{1,4})\]?[.):]?([*_`]{0,3}):?(?:\s+(?:[-–—:|]\s+)?|$)/i;
const LATER = /future|defer|postpon|later|scope|someday|cancel|dropped|abandon|on hold|won'?t/i;

export function readListOutline(lines: Line[], format: ListFormat): ListOutline {
  const { entries, prose } = findEntries(lines, format);
  const passedOver: Outline['passedOver'] = [];
  const numbered = new Set(entries.filter(({ box }) => box.id !== null).map(({ sections }) => sections.at(-1)));
  const reasons = new Map<Entry | null, string>();
  for (const entry of entries) {
    const { box, parent, sections } = entry;
    const isStep = box.id === null && parent?.box.mark === 'open';
    const isListed = box.id !== null || parent !== null || format.allowsUnnumbered || numbered.has(sections.at(-1));
    const reason = reasons.get(parent) ?? whyAside(entry, isListed);
    if (reason !== null) reasons.set(entry, reason);
    if (reason !== null && box.mark !== 'ticked') passedOver.push({ line: box.line + 1, heading: reason });
    box.role =
      reason !== null ? 'aside' : isStep || (box.id === null && parent && box.mark === 'ticked') ? 'step' : 'task';
  }
  findSubTasks(entries, lines, format);
  readFields(entries, lines);
  return { boxes: entries.map(({ box }) => box), passedOver, entries, prose };
}

function findEntries(lines: Line[], format: ListFormat): Pick<ListOutline, 'entries' | 'prose'> {
  const entries: Entry[] = [];
  const prose: string[] = [];
  const byId = new Map<string, Entry>();
  let sections: Section[] = [];
  let open: Entry[] = [];
  let isAdded = false;
  for (const [at, line] of lines.entries()) {
    if (line.kind === 'blank') continue;
    const head =
      line.kind === 'item' || line.kind === 'heading' ? readListHead(line, format, (id) => byId.has(idKey(id))) : null;
    const isWrapped = line.kind === 'text' && open.at(-1)?.box.end === at && !/^\*\*|^>/.test(line.text);
    if (!isWrapped && (line.kind !== 'verbatim' || line.opens))
      open = open.filter(({ box }) => holds(lines[box.line], line));
    for (const { box } of open) box.end = at + 1;
    if (head) {
      const { isOptional, ...rest } = head;
      const { id } = head;
      const section = sections.at(-1)?.name ?? null;
      const box: Box = { ...rest, role: 'task', line: at, end: at + 1, owner: null, section, fields: [] };
      const parent = open.at(-1) ?? (id?.includes('.') ? byId.get(idKey(id.replace(/\.\w+$/, ''))) : null) ?? null;
      const entry = { box, sections, parent, isOptional, isAdded };
      if (id !== null) byId.set(idKey(id), entry);
      entries.push(entry);
      open.push(entry);
    } else if (line.kind === 'heading' && open.length === 0) {
      const name = lineContent(line).replaceAll('**', '');
      const isTitle = line.level === 1 && entries.length === 0 && !/^\W*(?:phase )?\d/i.test(name);
      isAdded ||= line.text.trim() === ADDED_HEADING;
      sections = sections.filter(({ level }) => level < line.level);
      if (!isTitle) sections.push({ name, level: line.level, intro: [] });
    } else if (open.length === 0 && line.kind !== 'verbatim' && line.kind !== 'rule') {
      prose.push(line.text);
      if (entries.at(-1)?.sections.at(-1) !== sections.at(-1)) sections.at(-1)?.intro.push(line.text);
    }
  }
  return { entries, prose };
}

function holds(head: Line | undefined, line: Line): boolean {
  if (head?.kind === 'heading') return line.kind !== 'rule' && (line.kind !== 'heading' || line.level > head.level);
  return head !== undefined && isNested(head, line);
}

/** A repeated id cannot name a task, so it counts as a part of the title, and the task gets an id of vralphy's. */
function readListHead(
  line: Line,
  format: ListFormat,
  isTaken: (id: string) => boolean,
): (Head & Pick<Entry, 'isOptional'>) | null {
  const content = lineContent(line).replaceAll('\u00A0', ' ');
  const boxEnd = content.indexOf(']') + 1;
  const afterBox = content.replace(OPTIONAL_MARK, '').slice(boxEnd);
  const [label = '', opening = '', typedId = null, closing] = AUTHORS_ID.exec(afterBox.trim()) ?? [];
  const box = format.marksProgress ? content.slice(0, boxEnd).replace('[-]', '[ ]') : content.slice(0, boxEnd);
  const id = typedId === null || isTaken(typedId) ? null : typedId.replace(/^t-?/i, 'T');
  const title = id === null ? afterBox.trim() : `${closing ? '' : opening}${afterBox.trim().slice(label.length)}`;
  // The title is read behind an id of the usual form, so that its own first word is never taken for one.
  const text = typedId === null ? box + afterBox : `${box} T1 ${title}`;
  const head = boxEnd > 0 ? readHead({ ...line, text, start: 0 }) : null;
  const isOptional = OPTIONAL_MARK.test(content) && /^[^\]]*\]\\?\*\s/.test(content);
  return head && { ...head, id: typedId === null ? head.id : id, isOptional };
}

/** A numbered box under "Verification" is work that the author planned. Only a heading that puts work off sets it aside. */
function whyAside({ box, sections, isOptional, isAdded }: Entry, isListed: boolean): string | null {
  if (box.mark === 'dropped') return CROSSED_OUT;
  if (isOptional && box.mark === 'open') return 'optional';
  const marked = sections.filter(({ name }) => setsAside(name));
  const reason = marked.find(
    ({ name }) => LATER.test(name) || (box.id === null && /criteria|done|checklist/i.test(name)),
  );
  return reason?.name ?? (isListed || isAdded ? null : (box.section ?? 'no id'));
}

/** A box that only heads its sub-tasks is no task itself. One that cites requirements of its own is. */
function findSubTasks(entries: readonly Entry[], lines: Line[], format: ListFormat): void {
  const numbered = groupBy(entries, ({ box, parent }) => (box.role === 'step' ? null : parent));
  for (const [{ box }, inner] of numbered) {
    box.end = Math.min(box.end, inner[0]?.box.line ?? box.end);
    const parts = inner.filter((one) => one.box.role === 'task' && one.box.id?.startsWith(`${box.id}.`));
    const details = lines.slice(box.line + 1, box.end).map(({ text }) => text);
    if (box.role === 'task' && parts.length > 0 && format.citedIn(details.join('\n')).length === 0)
      box.subTasks = inner.filter((one) => one.box.role === 'task').map((one) => one.box);
  }
  for (const { box, parent } of entries) {
    if (box.subTasks) box.role = 'aside';
    if (box.role !== 'step' || !parent) continue;
    const owner = parent.box.role === 'step' ? parent.box.owner : parent.box.line;
    if (parent.box.subTasks || (parent.box.role === 'task' && box.line >= parent.box.end)) {
      box.role = 'task';
      parent.box.subTasks?.push(box);
    } else box.owner = owner;
  }
}

/** The author did not write for vralphy, so a line that only looks like a field is a note. The order is read from the text. */
function readFields(entries: readonly Entry[], lines: Line[]): void {
  for (const { box } of entries.filter((entry) => entry.box.role === 'task')) {
    for (let at = box.line + 1; at < box.end; at++) {
      const field = lines[at]?.kind === 'verbatim' ? null : readField(lines, at);
      if (!field || field.fault !== null || field.name === 'after' || field.end > box.end) continue;
      box.fields.push(field);
      at = field.end - 1;
    }
  }
}
