/** The plan on disk, which an agent may have done anything to. */
export interface PlanFile {
  read(): string | null;
  /** A file that has this text already is left untouched. */
  write(text: string): void;
  /** Saves an agent's text when some of its edits were refused, and returns the path. */
  keepProposal(text: string): string;
}
