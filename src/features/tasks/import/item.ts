/** Identifies an item and its backlog. `scope` is empty where the file does not say which backlog it is. */
export interface Origin {
  id: string;
  scope: string;
}

/** An entry of another tool's backlog. None of its text is ever read as a field or run as a command. */
export interface BacklogItem {
  /** `null` if it has no id. It is then recognised by its title. */
  origin: Origin | null;
  title: string;
  description: string;
  /** Criteria and the like, a line each. */
  details: string[];
  isFinished: boolean;
  /** The items that it waits for, in the same file or imported earlier. */
  after: (BacklogItem | Origin)[];
}

export interface ParsedBacklog {
  /** In the order in which to build them. */
  items: BacklogItem[];
  /** How many open boxes of a checklist are not read as tasks. */
  passedOver: number;
}
