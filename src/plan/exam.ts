// The format of an exam: `exam.md`, which an examiner or a person writes, and vralphy's record of what was examined.

import { isWithin, LAYOUT } from '../formats/layout.ts';
import { oneLine, plainText } from '../formats/text.ts';
import { criterionId, criterionKey, proseLines } from './spec.ts';

export const EXAM_FILE = 'exam.md';
export const RECORD_FILE = 'examined.txt';

/** One line of `exam.md`, for one criterion. A line that names several gives one of these for each. */
export interface ExamItem {
  /** `null` for a spec that numbers no criteria. */
  criterion: string | null;
  kind: 'scenario' | 'look' | 'withdrawn';
  /** Empty for `look`. */
  command: string;
  /** What a person must judge, why the scenario was withdrawn, or the words after its command. */
  note: string;
  /** Counted from 1. */
  line: number;
}

const ID = String.raw`AC[-‑–_ .#]?\d+(?:\.\d+)*[a-z]?`;
const BULLET = String.raw`^\s*(?:(?:[-*+•–]|\d+[.)])\s+(?:\[[ x]\]\s+)?)?[*_]*`;
const OTHER_LABEL = new RegExp(String.raw`${BULLET}(?:requirement:? )?([^:：\x60]{1,300})[:：][*_]*\s*`, 'i');
const LABEL = new RegExp(
  String.raw`${BULLET}(spec|${ID}(?:[*_]*\s*(?:,|&|\+|/|and)\s*[*_]*${ID})*)[*_]*(?:\s*\([^)\x60]*\))?[*_]*\s*(?:[:：]|\s[-–—])[*_]*\s*`,
  'i',
);
const KIND = /^[*_]*(look|withdrawn)[*_]*\s*[:：][*_]*\s*/i;
const COMMAND = /^(`+)(?!`)(.*?[^`])\1(?!`)[\s:.–—-]*/;
const CONTINUED = /^\s+(?![-*+•–]\s|\d+[.)]\s)\S/;

/** The ids of a spec's criteria. Any but `AC1` can only be told from a sentence by being listed. */
type KnownIds = readonly (string | null)[];

/** `unreadable` are the lines that name a criterion, and have neither a command nor `look:`. */
export function parseExam(saved: string, known: KnownIds = []): { items: ExamItem[]; unreadable: number[] } {
  const lines = proseLines(plainText(saved));
  const items: ExamItem[] = [];
  const unreadable: number[] = [];
  for (const [at, text] of lines.entries()) {
    const { label, criteria } = readLabel(text ?? '', known) ?? {};
    if (!text || !label || !criteria) continue;
    const read = readItem([text.slice(label.length), ...continuationOf(lines, at, known)].join(' ').trim());
    if (!read) unreadable.push(at + 1);
    if (read) items.push(...criteria.map((criterion) => ({ ...read, criterion, line: at + 1 })));
  }
  return { items, unreadable };
}

function readLabel(text: string, known: KnownIds): { label: string; criteria: (string | null)[] } | null {
  const [label, names = ''] = LABEL.exec(text) ?? [];
  if (label) return { label, criteria: names.match(new RegExp(ID, 'gi'))?.map(criterionId) ?? [null] };
  const [other, named = ''] = OTHER_LABEL.exec(text) ?? [];
  const idOf = (name: string) => known.find((id) => id !== null && criterionKey(id) === criterionKey(name)) ?? [];
  const readings = [[named], named.split(','), named.replace(/\(.*\)/, '').split(/[,&+/]| and /)];
  const criteria = readings.map((parts) => parts.flatMap(idOf)).find(({ length }) => length > 0);
  return other && criteria ? { label: other, criteria } : null;
}

function continuationOf(lines: readonly (string | null)[], at: number, known: KnownIds): string[] {
  const more: string[] = [];
  for (
    let next = lines[at + 1];
    next && CONTINUED.test(next) && !readLabel(next, known);
    next = lines[at + 1 + more.length]
  )
    more.push(next.trim());
  return more;
}

function readItem(text: string): Pick<ExamItem, 'kind' | 'command' | 'note'> | null {
  const [label = '', word = 'scenario'] = KIND.exec(text) ?? [];
  const kind = word.toLowerCase() as ExamItem['kind'];
  const rest = text.slice(label.length);
  if (kind === 'look') return rest ? { kind, command: '', note: rest } : null;
  const [quoted, , command] = COMMAND.exec(rest) ?? [];
  return quoted && command?.trim() ? { kind, command: command.trim(), note: rest.slice(quoted.length) } : null;
}

/** The text with each scenario of this command marked as withdrawn. Its line stays, so that no examiner repeats it. */
export function withdrawScenario(saved: string, command: string, reason: string, known: KnownIds = []): string {
  const scenarios = parseExam(saved, known).items.filter(
    (item) => item.kind === 'scenario' && item.command === command,
  );
  const lines = plainText(saved).split('\n');
  const prose = proseLines(plainText(saved));
  for (const at of new Set(scenarios.map(({ line }) => line - 1))) {
    const last = at + continuationOf(prose, at, known).length;
    const text = lines[at] ?? '';
    const label = readLabel(text, known)?.label ?? '';
    lines[at] = `${label.trimEnd()} withdrawn: ${text.slice(label.length)}`.trimEnd();
    lines[last] = `${lines[last]?.trimEnd()} (${oneLine(reason)})`;
  }
  return lines.join('\n');
}

/** Where a spec's exam is, from the project's folder. */
export function examFolderOf(spec: string): string {
  const name = isWithin(spec, [LAYOUT.specs]) ? spec.slice(LAYOUT.specs.length + 1) : spec.replace(/^\./, '');
  return `${LAYOUT.exams}/${name.replace(/(?<=[^/])\.md$/i, '')}`;
}

/** What examiners have been given. It lets any clone tell that a spec needs no further call. */
export interface ExamRecord {
  criteria: (string | null)[];
  specText: string;
}

const RECORD = /^Criteria: (.*)\n\n/m;

export function recordText(spec: string, { criteria, specText }: ExamRecord): string {
  const heading = `This is ${spec} as it was examined. vralphy writes this file.`;
  return `${heading}\nCriteria: ${criteria.map((id) => id ?? 'spec').join(', ')}\n\n${plainText(specText)}`;
}

export function parseRecord(saved: string): ExamRecord | null {
  const text = plainText(saved);
  const found = RECORD.exec(text);
  if (!found) return null;
  const criteria = (found[1] ?? '').split(', ').map((id) => (id === 'spec' ? null : id));
  return { criteria, specText: text.slice(found.index + found[0].length) };
}
