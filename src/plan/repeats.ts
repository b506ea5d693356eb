// A plan may name a task twice: in an index of its headings, or in a section such as "Blocked".

import { groupBy } from '../formats/group-by.ts';
import { gist } from '../formats/wording.ts';
import { readHead } from './head.ts';
import { isNested, type Line, lineContent } from './lines.ts';
import { isSameWork, numberingOf } from './numbering.ts';
import type { Box } from './outline.ts';
import { contains, headWithoutBox, numberingOfTitle, type Section } from './sections.ts';
import { asideUnder, wordsOf } from './set-aside.ts';

const REASON_CHARS = 500;
const SEPARATOR = /\s[-–—]+\s|[–—(]|[:;,.]\s|\s(?:is blocked|blocked|needs|waits|waiting|because|until)\b/gi;
const RESOLVED = /^~~|\b(?:resolved|unblocked|no longer)\b/i;

/** Makes each box that repeats a task an aside of that task, and gives a task the reason why it is listed as blocked. */
export function markRepeats(lines: Line[], sections: Section[], boxes: Box[]): void {
  markIndex(boxes);
  const blocked = sections.filter(({ name, isItem }) => !isItem && asideUnder(name)?.kind === 'blocked');
  if (blocked.length === 0) return;
  const tasks = boxes.filter(({ role, line }) => role === 'task' && !blocked.some((one) => contains(one, line)));
  const taskNamed = finderOf(tasks);
  const boxAt = new Map(boxes.map((box) => [box.line, box]));
  for (const section of blocked) {
    for (const { at, title, id, text } of entriesIn(lines, section)) {
      const [task, box] = [taskNamed(id, title), boxAt.get(at)];
      // With an id of its own it has been built as a task before.
      if (!task || (box?.id && box.id !== task.id) || box?.mark === 'ticked' || RESOLVED.test(text)) continue;
      task.listedAsBlocked = `listed under "${section.name}": ${gist(text, REASON_CHARS)}`;
      if (box) Object.assign(box, { role: 'aside', fields: [], repeats: task.line });
    }
  }
}

function markIndex(boxes: Box[]): void {
  const headings = groupBy(boxes, (box) => (box.isImplied ? (numberingOfTitle(box)?.key ?? null) : null));
  for (const box of headings.size > 0 ? boxes : []) {
    const numbering = box.role === 'task' && !box.isImplied && box.end === box.line + 1 ? numberingOfTitle(box) : null;
    const task = headings.get(numbering?.key ?? '')?.find((one) => isSameWork(numberingOfTitle(one), numbering));
    if (task && (box.id === null || box.id === task.id)) Object.assign(box, { role: 'aside', repeats: task.line });
  }
}

/** Each item, row or subheading, with the lines that it nests. */
function entriesIn(lines: Line[], section: Section) {
  return lines.slice(section.line + 1, section.end).flatMap((line, offset) => {
    const at = section.line + 1 + offset;
    const row = { ...line, text: line.text.replace(/^\s*\||\|\s*$/g, '').replaceAll('|', ' - ') };
    const head = line.kind === 'verbatim' ? null : (readHead(line) ?? headWithoutBox(row));
    if (!head) return [];
    const belongs = (below: Line) => (line.kind === 'heading' ? below.kind !== 'heading' : isNested(line, below));
    const below = lines.slice(at + 1, Math.min(at + 8, section.end));
    const end = below.findIndex((one) => !belongs(one));
    const details = below.slice(0, end < 0 ? undefined : end).map(lineContent);
    return { at, id: head.id, title: head.title, text: [head.id, head.title, ...details].filter(Boolean).join(' ') };
  });
}

/** An entry names a task by its id, its number, or its title up to where the reason begins. */
function finderOf(tasks: Box[]): (id: string | null, title: string) => Box | undefined {
  const open = tasks.filter(({ mark }) => mark === 'open');
  const byId = groupBy(tasks, ({ id }) => id);
  const byNumber = groupBy(tasks, ({ title }) => numberingOf(title)?.key ?? null);
  const names = open.flatMap((task) => startsOf(task.title).map((name) => ({ name, task })));
  const byName = groupBy(names, ({ name }) => name);
  const only = <T>(found: T[] | undefined) => (found?.length === 1 ? found[0] : undefined);
  return (id, title) =>
    only(byId.get(id ?? '')) ??
    only(byNumber.get(numberingOf(title)?.key ?? '')) ??
    startsOf(title)
      .map((name) => only(byName.get(name))?.task)
      .find(Boolean);
}

/** The whole title, and its start up to each separator, longest first. One word is too little unless it is all. */
function startsOf(title: string): string[] {
  const text = title.slice(0, REASON_CHARS).replace(/[*_`]/g, '');
  const starts = [...text.matchAll(SEPARATOR)].map(({ index }) => text.slice(0, index)).reverse();
  const names = [text, ...starts].map((start) => numberingOf(start)?.words ?? wordsOf(start));
  return [...new Set(names)].filter(Boolean);
}
