import { groupBy } from '../formats/group-by.ts';
import { type Line, lineContent } from './lines.ts';
import { numberingOf } from './numbering.ts';
import type { Box } from './outline.ts';
import { numberingOfTitle } from './sections.ts';

const DEPENDS = /^\W{0,4}(?:depends on|dependenc(?:y|ies)|blocked by|requires|prerequisites?)\W{0,3}:(.{1,500})/i;
const NUMBER = /(\d+(?:\.\d+)*[a-z]?)(?:\s*(?:[-–]|to|through)\s*(?:\p{L}+[ -]?)?(\d+(?:\.\d+)*))?/giu;
const STEP = /^(?:\[.?\] *)?\W{0,4}step 1\b/i;

/**
 * Says which earlier tasks each task in a heading waits for: those that its "Depends on:" names or, where it spells
 * out numbered steps as superpowers does, the one before it. Waiting only for earlier ones cannot make a circle.
 */
export function markOrder(lines: Line[], boxes: Box[]): void {
  const tasks = boxes.filter(({ role, line }) => role === 'task' && lines[line]?.kind === 'heading');
  const numbered = tasks.filter((task) => numberingOf(task.title) ?? task.isImplied);
  const byNumber = groupBy(numbered, (task) => numberingOfTitle(task)?.number ?? null);
  const position = new Map(numbered.map((task, at) => [task, at]));
  // An after: may name a later task, and is the user's own word on the order.
  const lastWithAfter = numbered.findLastIndex(({ fields }) => fields.some(({ name }) => name === 'after'));
  for (const [at, task] of numbered.entries()) {
    if (at <= lastWithAfter || task.mark !== 'open') continue;
    const own = lines
      .slice(task.line + 1, task.end)
      .flatMap((line) => (line.kind === 'verbatim' ? [] : lineContent(line)));
    const stated = own.map((text) => DEPENDS.exec(text)?.[1]).find(Boolean);
    const positionOf = (number = '') => {
      const named = byNumber
        .get(number.toLowerCase().replace(/^0+(?=\d)/, ''))
        ?.findLast((one) => one.line < task.line);
      return named && position.get(named);
    };
    if (stated === undefined) {
      if (own.some((text) => STEP.test(text))) task.waitsFor = numbered.slice(Math.max(0, at - 1), at);
      continue;
    }
    task.waitsFor = [...stated.replace(/\([^()]*\)|`[^`]*`/g, '').matchAll(NUMBER)].flatMap(([, first, last]) => {
      const from = positionOf(first);
      return from === undefined ? [] : numbered.slice(from, (positionOf(last) ?? from) + 1);
    });
  }
}
