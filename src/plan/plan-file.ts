/** The plan on disk, which an agent may have done anything to. */
export interface PlanFile {
  read(): string | null;
  /** A file that has this text already is left untouched. */
  write(text: string): void;
  /** Saves a proposal that was not taken whole, and returns where. */
  keepProposal(text: string): string;
}
