/** The plan on disk, which an agent may have done anything to. */
export interface PlanFile {
  read(): string | null;
  write(text: string): void;
  /** Saves a proposal that was not taken whole, and returns where. */
  keepProposal(text: string): string;
}
