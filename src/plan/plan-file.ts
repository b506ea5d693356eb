/** The plan on disk, which an agent may have done anything to. */
export interface PlanFile {
  read(): string | null;
  /** A file that has this text already is left untouched. With `isUsers`, none of the text is only an annotation. */
  write(text: string, options?: { isUsers?: boolean }): void;
  /** The file of a plan that is not vralphy's has the annotations only while an agent needs them. */
  setShown(isShown: boolean): void;
  /** Saves an agent's text when some of its edits were refused, and returns the path. */
  keepProposal(text: string): string;
}
