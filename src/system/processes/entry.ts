/** A live process. A zombie has no entry. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session or, where the system does not tell, its process group. Only descendants of the leader are in either. */
  session: number;
  /** Tells it from any other process that has had, or will have, the same pid. */
  started: string;
  /** Its `NAME=value` pairs; `null` when there seem to be none, as happens while it starts a program or exits. */
  environment(): string[] | null;
}

export interface ProcessTable {
  find(pid: number): ProcessEntry | undefined;
  all(): ProcessEntry[];
  /** Given a child that has just started, a cheaper `all` that may leave out whatever is older. */
  since(pid: number): () => ProcessEntry[];
  /** How often a listing can be afforded in the background. */
  surveyMs: number;
}
