// The parts of a brief that differ for a task of spec-kit, OpenSpec or Kiro.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type SpecReader, specsOfPlan } from '../../config/specs.ts';
import { clip, plainText } from '../../formats/text.ts';
import { fenced, joined, listed, paragraphs } from '../../formats/wording.ts';
import { idsOf, membersOf, type Work } from '../../plan/groups.ts';
import { lineContent } from '../../plan/lines.ts';
import type { Plan } from '../../plan/parse.ts';
import { planLine, textsOf } from '../../plan/rewrite.ts';
import { cites, clipToFit, proseLines, quotedCriteria } from '../../plan/spec.ts';
import { headingLevel } from '../../plan/tools/list-format.ts';
import { withdrawnIn } from '../../plan/tools/openspec.ts';
import type { ListTask, TaskList } from '../../plan/tools/task-list.ts';
import { specOverview } from './spec-overview.ts';

const REQUIREMENTS_CHARS = 40_000;
const OVERVIEW_CHARS = 6000;
const CONTEXT_CHARS = 2500;
const STORY_CHARS = 900;

export interface ListSections {
  /** The documents, the requirements and the text around the tasks. */
  background: string;
  /** What the builder has to know of a group, to go above its boxes. Empty for a single task. */
  instructions: string;
}

/** `null` for any other plan, and for a task that vralphy has added. */
export function listSections(work: Work, plan: Plan, root: string, readSpec: SpecReader): ListSections | null {
  const { list } = plan;
  const tasks = list?.tasks.filter(({ task }) => idsOf(work).includes(task.id ?? '')) ?? [];
  if (!list || tasks.length === 0) return null;
  const specs = specsOfPlan(root, plan).map((path) => ({ path, text: plainText(readSpec(path) ?? '') }));
  const cited = work.specs
    .filter(({ path }) => path === list.folder + list.format.spec)
    .flatMap(({ criteria }) => criteria);
  const requirements =
    list.format.name === 'OpenSpec'
      ? changeSection(specs)
      : citedSection(specs[0], cited) || specOverview(specs, work.source, OVERVIEW_CHARS);
  const paths = specs.map(({ path }) => path);
  return {
    background: paragraphs(documentsSection(list, paths, root), requirements, contextSection(tasks, plan)),
    instructions: instructionsFor(work, tasks),
  };
}

function documentsSection({ folder, format }: TaskList, specs: readonly string[], root: string): string {
  const designs = [...format.designs.map((name) => folder + name), ...format.principles];
  const present = [...specs, ...designs.filter((path) => existsSync(join(root, path)))];
  if (present.length === 0) return '';
  return paragraphs(
    '# The documents',
    `The task comes from a ${format.name} feature, whose design is already decided. Read what bears on your task in these, and follow it. They are read-only: if one is wrong, ask a question.`,
    fenced(present.join('\n')),
  );
}

/** Each cited criterion as it is written, below the heading and opening of its story. */
function citedSection(spec: { path: string; text: string } | undefined, cited: readonly string[]): string {
  if (!spec || cited.length === 0) return '';
  const all = quotedCriteria(spec.text);
  const chosen = all.filter(({ id }) => cited.some((name) => cites(name, id)));
  const lines = proseLines(spec.text);
  const openings = new Set<string>();
  const quotes = chosen.flatMap(({ id, quote, line }) => {
    // The id of a numbered item is not in its own text.
    if (quote.includes(id) && !/^\d+\.\d+$/.test(id)) return quote;
    const first = all.find((other) => other.id.replace(/\d+$/, '') === id.replace(/\d+$/, ''))?.line ?? line;
    const opening = openingAbove(lines, first - 1);
    const isNew = !openings.has(opening);
    openings.add(opening);
    return [...(isNew ? [`\n${opening}`] : []), `${id}: ${quote.replace(/^ ?(?:[-*+]|\d+[.)]|\d+\.\d+\.?)\s+/, '')}`];
  });
  const missing = cited.filter((name) => !all.some(({ id }) => cites(name, id)));
  return paragraphs(
    '# The requirements',
    quotes.length > 0 &&
      `Your work serves these, from \`${spec.path}\`. Other tasks may build other parts of them.\n${fenced(clipToFit(quotes, REQUIREMENTS_CHARS).join('\n').trim())}`,
    missing.length > 0 &&
      `No criterion of \`${spec.path}\` was found for ${listed(missing, 30)}. Look for what is meant in that file.`,
  );
}

/** The text from the nearest heading that has a number down to a line. */
function openingAbove(lines: readonly (string | null)[], end: number): string {
  const start = lines.findLastIndex((line, at) => at < end && line !== null && headingLevel(line) && /\d/.test(line));
  const text = lines.slice(start < 0 ? end : start, end).filter((line) => line?.trim());
  return clip(text.join('\n'), STORY_CHARS);
}

function changeSection(specs: readonly { path: string; text: string }[]): string {
  const quotes = specs.flatMap(({ path, text }) =>
    quotedCriteria(text).map(({ quote }, at) => joined('\n', [at === 0 && `== ${path}`, quote])),
  );
  const withdrawn = specs.flatMap(({ text }) => withdrawnIn(proseLines(text)));
  if (quotes.length + withdrawn.length === 0) return '';
  return paragraphs(
    '# The requirements',
    quotes.length > 0 &&
      `The whole change has to meet these. Build the part that your task asks for.\n${fenced(clipToFit(quotes, REQUIREMENTS_CHARS).join('\n\n'))}`,
    withdrawn.length > 0 &&
      `The change removes these requirements, so they no longer hold:\n${fenced(withdrawn.join('\n'))}`,
  );
}

/** The headings and parents above the tasks. A parent's box is left out, since it is not the builder's to tick. */
function contextSection(tasks: readonly ListTask[], plan: Plan): string {
  const parts = tasks.flatMap(({ sections, parents }) => [
    ...sections.map(({ name, level, intro }) => [`${'#'.repeat(level)} ${name}`, ...intro].join('\n')),
    ...parents.map(({ line, end }) =>
      [lineContent(planLine(plan, line)).replace(/^\[.?\]\s*/, ''), ...textsOf(plan, { line: line + 1, end })].join(
        '\n',
      ),
    ),
  ]);
  const text = clip([...new Set(parts)].join('\n'), CONTEXT_CHARS);
  return text && `# Where the task stands in the list\n\n${fenced(text)}`;
}

function instructionsFor(work: Work, tasks: readonly ListTask[]): string {
  const testFirst = tasks.flatMap(({ task, passesWith }) => (passesWith ? (task.id ?? []) : []));
  return paragraphs(
    work.members &&
      `These ${membersOf(work).length} tasks are yours, and land as one commit. Do them all, and tick each one's box. If one cannot be done, put \`blocked:\` or \`question:\` under that one.`,
    testFirst.length > 0 &&
      `Write the tests of ${listed(testFirst, Infinity)} first, and see them fail. They must pass when you finish, whatever the list says of failing, so build what they need.`,
  );
}
