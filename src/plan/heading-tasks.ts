/**
 * Finds the headings that are tasks although they have no box, such as `### Task 3: Search` above its steps. Once a
 * heading has an id it stays a task, and once a box under it has one it stays none, so numbering changes no reading.
 */
import { groupBy } from '../formats/group-by.ts';
import type { Head } from './head.ts';
import { type Line, lineContent } from './lines.ts';
import { isSameWork, numberingOf } from './numbering.ts';
import type { Box } from './outline.ts';
import { contains, headWithoutBox, numberingOfTitle, type Section, withAncestors } from './sections.ts';
import { asideUnder, wordsOf } from './set-aside.ts';
import { type Status, statusBelow, statusInHeading } from './stated-status.ts';

const FINISHED_PART =
  /^(?:recently |already )?(?:completed?|done|finished|archived?)(?: (?:tasks|items|work|stories))?$/;
const RECORD = /\b(?:log|notes?|history|learnings|changelog|progress|examples?|template)$/;
/** Only one piece of work has a list of its files, or of its steps. */
const TASK_LABEL = /^\W{0,4}(?:files?(?: to \w+)?|steps|sub-?tasks)\W{0,3}:/i;

/** `boxes` were read as if no heading were a task. With `mayAddBoxes`, a heading with nothing to tick can be one. */
export function headingTasks(
  lines: Line[],
  sections: Section[],
  boxes: Box[],
  mayAddBoxes: boolean,
): Map<number, Head> {
  const finder = new Finder(lines, sections, boxes);
  const heads = new Map<number, Head>();
  const found: Section[] = [];
  const add = (section: Section) => {
    const line = lines[section.line];
    const head = line && headWithoutBox(line);
    if (!head || withAncestors(section).some((outer) => heads.has(outer.line))) return;
    heads.set(section.line, head.mark === 'open' && finder.isDone(section) ? { ...head, mark: 'ticked' } : head);
    found.push(section);
  };
  const candidates = sections.filter((section) => finder.mayBeTask(section));
  for (const section of candidates) if (finder.hasSteps(section)) add(section);
  const inTasks = new Set(found.flatMap(stepsIn));
  const listed = boxes.filter((box) => box.role === 'task' && !inTasks.has(box) && !finder.isIndexOf(box, heads));
  const others = {
    any: listed.some((box) => lines[box.line]?.kind === 'item'),
    numbered: listed.some(finder.isNumbered),
  };
  for (const section of candidates) {
    if (finder.standsAlone(section, others) && (mayAddBoxes || criteriaIn(section).length > 0)) add(section);
  }
  return heads;
}

export function stepsIn({ boxes }: Section): Box[] {
  return boxes.filter(({ role }) => role !== 'aside');
}

export function criteriaIn({ boxes }: Section): Box[] {
  return boxes.filter(({ aside }) => aside?.kind === 'criteria');
}

export function statusOf(lines: readonly Line[], section: Section): Status | null {
  return statusInHeading(section.name) ?? statusBelow(lines, section.line)?.status ?? null;
}

export function isSetAside(section: Section): boolean {
  return withAncestors(section).some((one) => !isTitle(one) && asideUnder(one.name) !== null);
}

/** The one heading that the whole document is under. */
export function isTitle({ parent, children }: Section): boolean {
  return parent?.parent === null && parent.children.length === 1 && children.length > 0;
}

function descendantsOf({ children }: Section): Section[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

class Finder {
  readonly #lines: Line[];
  readonly #sectionsByNumber: Map<string, Section[]>;
  readonly #boxesByNumber: Map<string, Box[]>;
  readonly #titles: Set<string>;
  /** The words, such as "feature", whose numbered sections have boxes to build. */
  readonly #wordsWithWork: Set<string | undefined>;

  constructor(lines: Line[], sections: Section[], boxes: Box[]) {
    const tasks = boxes.filter(({ role, line }) => role === 'task' && lines[line]?.kind === 'item');
    this.#lines = lines;
    this.#sectionsByNumber = groupBy(sections, ({ numbering, isItem }) => (isItem ? null : (numbering?.key ?? null)));
    this.#boxesByNumber = groupBy(tasks, (box) => numberingOfTitle(box)?.key ?? null);
    this.#titles = new Set(tasks.map(({ title }) => numberingOf(title)?.words || wordsOf(title)));
    this.#wordsWithWork = new Set(sections.filter((one) => stepsIn(one).length > 0).map((one) => one.numbering?.word));
  }

  readonly isNumbered = ({ id, line }: Box) => id !== null && this.#lines[line]?.kind === 'item';

  mayBeTask(section: Section): boolean {
    if (!section.numbering || withAncestors(section).some(({ line, boxes }) => boxes[0]?.line === line)) return false;
    if (hasWrittenId(section)) return true;
    const isTask = (inner: Section) => inner.numbering?.kind === 'task' && (!inner.isItem || inner.boxes.length > 0);
    const isPutOff = ['deferred', 'blocked'].includes(statusOf(this.#lines, section) ?? '');
    return !isPutOff && !isSetAside(section) && !descendantsOf(section).some(isTask);
  }

  hasSteps(section: Section): boolean {
    const steps = stepsIn(section);
    const tops = steps.filter(({ owner }) => owner === null);
    if (hasWrittenId(section)) return steps.length + criteriaIn(section).length > 0;
    if (steps.length === 0 || steps.some(({ id }) => id !== null)) return false;
    if (this.#indexOf(section).some(this.isNumbered) && steps.every(({ mark }) => mark === 'ticked')) return false;
    const kinds = tops.map(({ title }) => numberingOf(title)?.kind);
    if (kinds.includes('task')) return false;
    const { kind } = section.numbering ?? {};
    const isWhole = !isTitle(section) && !section.children.some((inner) => inner.numbering && inner.boxes.length > 0);
    if (kinds[0] === 'step' && kind !== 'part' && isWhole) return true;
    const hasOwnFields = ({ fields }: Box) => fields.some(({ name }) => ['spec', 'after', 'check'].includes(name));
    if (tops.filter(hasOwnFields).length > 1) return false;
    if (kind === 'task' || kind === 'part') return kind === 'task';
    const ownText = this.#lines.slice(section.line + 1, section.ownEnd);
    return (
      isWhole && (kind === 'step' || ownText.some((line) => line.lead === '' && TASK_LABEL.test(lineContent(line))))
    );
  }

  /** Whether a heading with no steps is work that no box stands for. `others` are the tasks in the plan's lists. */
  standsAlone(section: Section, others: { any: boolean; numbered: boolean }): boolean {
    const { numbering, isItem, name } = section;
    if (!numbering || isItem || stepsIn(section).length > 0) return false;
    if (hasWrittenId(section)) return true;
    // One that has an id and criteria of the author's stays a task when boxes elsewhere are given ids.
    const hasCriteria = criteriaIn(section).length > 0;
    const isOutnumbered = others.numbered && !(section.id !== null && hasCriteria);
    if (isOutnumbered || this.#indexOf(section).length > 0 || this.#titles.has(numbering.words)) return false;
    if (withAncestors(section.parent).some((outer) => !isTitle(outer) && RECORD.test(wordsOf(outer.name))))
      return false;
    const namesakes = this.#sectionsByNumber.get(numbering.key) ?? [];
    const isRepeat = (other: Section) => other.line < section.line || stepsIn(other).length > 0;
    if (namesakes.some((other) => isRepeat(other) && (other.name === name || !this.#isApart(section, other))))
      return false;
    if (statusOf(this.#lines, section) === null && !hasCriteria) return numbering.kind === 'task' && !others.any;
    if (descendantsOf(section).some((inner) => inner.numbering && statusOf(this.#lines, inner) !== null)) return false;
    const isLikeOthers = numbering.kind !== 'other' && this.#wordsWithWork.has(numbering.word);
    return numbering.kind === 'task' || isLikeOthers || (!others.any && statusOf(this.#lines, section) !== null);
  }

  isDone(section: Section): boolean {
    const [steps, criteria] = [stepsIn(section), criteriaIn(section)];
    const areTicked = (boxes: Box[]) => boxes.length > 0 && boxes.every(({ mark }) => mark === 'ticked');
    if (areTicked([...steps, ...criteria])) return true;
    // From here on vralphy keeps the ticks, and nobody keeps the status.
    if (hasWrittenId(section)) return false;
    const status = statusOf(this.#lines, section);
    if (status !== null) return status === 'done';
    if (areTicked(this.#indexOf(section))) return true;
    // Many authors never tick criteria. One who has ticked some means the others to be open.
    if (steps.length > 0) return areTicked(steps) && !criteria.some(({ mark }) => mark === 'ticked');
    const isFinished = (outer: Section) =>
      FINISHED_PART.test(wordsOf(outer.name)) || (!isTitle(outer) && statusInHeading(outer.name) === 'done');
    return withAncestors(section.parent).some(isFinished);
  }

  isIndexOf(box: Box, heads: ReadonlyMap<number, Head>): boolean {
    const namesakes = this.#sectionsByNumber.get(numberingOfTitle(box)?.key ?? '') ?? [];
    return namesakes.some((section) => heads.has(section.line) && this.#indexOf(section).includes(box));
  }

  /** The boxes elsewhere that name this heading. */
  #indexOf(section: Section): Box[] {
    const boxes = this.#boxesByNumber.get(section.numbering?.key ?? '') ?? [];
    return boxes.filter((box) => !contains(section, box.line) && isSameWork(section.numbering, numberingOfTitle(box)));
  }

  /** Each phase may count its tasks from 1. */
  #isApart(one: Section, other: Section): boolean {
    return one.parent !== other.parent && !!one.parent?.numbering && !!other.parent?.numbering;
  }
}

/** An id before the author's own number was written by vralphy, for a task. */
function hasWrittenId({ id, name }: Section): boolean {
  return id !== null && numberingOf(name) !== null;
}
