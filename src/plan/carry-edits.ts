import { boxesUnder } from './edit.ts';
import type { Box } from './outline.ts';
import { isTask, type Plan } from './parse.ts';
import { align, lineTexts, notePieces, outlinePieces, type Piece, taskLabel } from './pieces.ts';
import { blockOf, planLine, type Rewrite, shortOfUnclosed } from './rewrite.ts';

/** A plan with its tasks by name. */
export interface Version {
  plan: Plan;
  tasks: Map<string, Box>;
}

export interface Versions {
  before: Version;
  after: Version;
  current: Version;
}

/** One change of the worker's, by the lines of the current plan. */
export type Edit = (rewrite: Rewrite) => unknown;

function inserting(before: number, texts: string[]): Edit {
  return (rewrite) => rewrite.insert(before, texts);
}

function replacing({ line }: Piece, text: string): Edit {
  return (rewrite) => rewrite.replace(line, () => text);
}

function removing(piece: Piece): Edit {
  return (rewrite) => rewrite.remove(piece);
}

export function versionOf(plan: Plan): Version {
  return { plan, tasks: new Map(plan.layout.boxes.filter(isTask).map((box) => [taskLabel(box), box])) };
}

export function editsOf(versions: Versions): Edit[] {
  const names = [...versions.after.tasks.keys()];
  return [...names.flatMap((name) => noteEdits(versions, name)), ...outlineEdits(versions)];
}

interface Comparison {
  /** Of the current plan, what the worker removed. */
  removed: Piece[];
  /** What the worker added, with the pieces of the current plan that it stood between. */
  runs: { pieces: Piece[]; previous: Piece | undefined; next: Piece | undefined }[];
  /** What all three have. */
  kept: [before: Piece, after: Piece, current: Piece][];
}

function compare(before: Piece[], after: Piece[], current: Piece[]): Comparison {
  const [origins, places] = [align(after, before), align(before, current)];
  const [stayed, known] = [new Set(origins.values()), new Set(places.values())];
  const addedToo = new Set(current.flatMap((piece) => (known.has(piece) ? [] : piece.key)));
  const runs: Comparison['runs'] = [];
  const kept: Comparison['kept'] = [];
  for (const piece of after) {
    const origin = origins.get(piece);
    const place = origin && places.get(origin);
    const open = runs.at(-1)?.next ? undefined : runs.at(-1);
    if (origin && place) {
      kept.push([origin, piece, place]);
      if (open) open.next = place;
    } else if (!origin && !open?.pieces.push(piece)) {
      runs.push({ pieces: [piece], previous: kept.at(-1)?.[2], next: undefined });
    }
  }
  return {
    removed: before.flatMap((piece) => (stayed.has(piece) ? [] : (places.get(piece) ?? []))),
    runs: runs.filter(({ pieces }) => !pieces.every(({ key }) => addedToo.has(key))),
    kept,
  };
}

function textOf({ plan }: Version, range: { line: number; end: number }): string {
  return lineTexts(plan, range).join('\n');
}

function noteEdits({ before, after, current }: Versions, name: string): Edit[] {
  const [was, became, task] = [before, after, current].map(({ tasks }) => tasks.get(name));
  if (!was || !became || !task || textOf(before, was) === textOf(after, became)) return [];
  const notesOf = ({ plan }: Version, box: Box) => notePieces(plan, box, boxesUnder(plan, box));
  const earlier = notesOf(before, was);
  const { removed, runs, kept } = compare(earlier, notesOf(after, became), notesOf(current, task));
  // An open step under a task that is finished by now would read as a task.
  const fits = ({ box }: Piece) => task.mark === 'open' || box?.mark !== 'open';
  const ticks = kept.filter(([old, own, now]) => old.box?.mark !== own.box?.mark && old.box?.mark === now.box?.mark);
  const end = shortOfUnclosed(current.plan, task.line, task.end, task.end);
  const dropped = removed.filter((piece) => !isTickedSince(piece, earlier));
  const keptTexts = (pieces: Piece[]) => pieces.filter(fits).flatMap((piece) => lineTexts(after.plan, piece));
  return [
    ...ticks.filter(([, own]) => fits(own)).map(([, own, now]) => replacing(now, textOf(after, own))),
    ...dropped.map(removing),
    ...runs.map(({ pieces, next }) => inserting(next?.line ?? end, keptTexts(pieces))),
  ];
}

function isTickedSince(step: Piece, earlier: Piece[]): boolean {
  return step.box !== null && !earlier.some(({ key, box }) => key === step.key && box?.mark === step.box?.mark);
}

function outlineEdits({ before, after, current }: Versions): Edit[] {
  const now = outlinePieces(current.plan);
  const { removed, runs } = compare(outlinePieces(before.plan), outlinePieces(after.plan), now);
  const isNewIn = ({ box }: Piece) => box !== null && !before.tasks.has(taskLabel(box));
  const isUntouched = ({ box }: Piece) => {
    const was = box && before.tasks.get(taskLabel(box));
    return !box || (!!was && textOf(before, was) === textOf(current, box));
  };
  const isMissing = (piece: Piece) => !piece.box || (isNewIn(piece) && !current.tasks.has(taskLabel(piece.box)));
  const insertions = runs.map(({ pieces, previous }): Edit => {
    // Tasks that others added in the same place came first.
    let at = previous ? now.indexOf(previous) + 1 : 0;
    for (let next = now[at]; next && isNewIn(next); next = now[at]) at++;
    const wanted = pieces.filter(isMissing);
    const sibling = now[at - 1]?.box;
    if (sibling && wanted.every(({ box }) => box && formOf(after, box) !== formOf(current, sibling))) {
      return (rewrite) => wanted.map(({ box }) => box && rewrite.place(blockOf(after.plan, box), 'after', sibling));
    }
    const texts = wanted.flatMap((piece) => lineTexts(after.plan, piece));
    return inserting(now[at - 1]?.end ?? 0, texts);
  });
  return [...insertions, ...removed.filter(isUntouched).map(removing)];
}

function formOf({ plan }: Version, task: Box): string {
  const { level, lead } = planLine(plan, task.line);
  return `${level}${lead}`;
}
