/** Which item of which backlog. `scope` is empty where the file does not say which backlog it is. */
export interface Origin {
  id: string;
  scope: string;
}

/** An entry of someone else's backlog. All its text is only text. */
export interface BacklogItem {
  /** `null` where it has no id, and is known by its title. */
  origin: Origin | null;
  title: string;
  description: string;
  /** Criteria and the like, a line each. */
  details: string[];
  isFinished: boolean;
  /** The items that it waits for, in the same file or imported earlier. */
  after: (BacklogItem | Origin)[];
}

export interface ForeignBacklog {
  /** In the order in which to build them. */
  items: BacklogItem[];
  /** How many open boxes of a checklist are no tasks. */
  passedOver: number;
}
