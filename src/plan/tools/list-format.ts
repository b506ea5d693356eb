// What vralphy has to know of a tool that writes specs and task lists. Each tool has one small file that fills this in.

/** vralphy's own tasks go below this heading, where they take no part in the order of the author's. */
export const ADDED_HEADING = '## Added by vralphy';

/** Where a criterion starts in a spec. */
export interface CriterionStart {
  id: string;
  /** The rest of its first line. */
  text: string;
  /** Counted from 1. */
  line: number;
}

/** A spec's lines, with those of code blocks and comments as `null`. */
export type SpecLines = readonly (string | null)[];

export interface ListFormat {
  name: 'spec-kit' | 'OpenSpec' | 'Kiro';
  /** Matches the folder in which the tool keeps one feature or change. */
  folder: RegExp;
  /** Whether a `tasks.md` is the tool's, given whether it lies in such a folder. */
  isList(text: string, isInFolder: boolean): boolean;
  /** From the list's folder: the spec that its tasks meet, or the folder of these. */
  spec: string;
  /** From the list's folder: the files and folders that say how to build it. */
  designs: readonly string[];
  /** From the project's folder: the documents that hold for every feature. */
  principles: readonly string[];
  /** Whether `[-]` means that a task is in progress, and not that it was dropped. */
  marksProgress: boolean;
  /** Whether a box without an id is a task. If not, it is one only among boxes that have ids. */
  allowsUnnumbered: boolean;
  /** Whether a task answers for the criteria that no task cites, even if it cites others. */
  meetsWholeSpec: boolean;
  /** The ids of the criteria that a text cites. `US1` or `3` stands for all that are numbered under it. */
  citedIn(text: string): string[];
  /** `null` if the text is not one of the tool's specs. */
  criteriaIn(lines: SpecLines): CriterionStart[] | null;
}

export function headingLevel(line: string): number | undefined {
  return /^ {0,3}(#{1,6}) /.exec(line)?.[1]?.length;
}
