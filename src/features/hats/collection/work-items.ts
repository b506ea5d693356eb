import { parseJson } from '../../../formats/json.ts';

export const STATUSES = ['open', 'in_progress', 'closed', 'failed'] as const;

/** A task that hats keep for one another during a run, with the fields that `ralph tools task` prints. */
export interface WorkItem {
  id: string;
  title: string;
  description?: string;
  key?: string;
  status: (typeof STATUSES)[number];
  priority: number;
  blocked_by: string[];
  created: string;
  started?: string;
  closed?: string;
}

/** Each line is a whole item, and the last with an id stands. So workers side by side need only append. */
export function readWorkItems(text: string): WorkItem[] {
  const items = text.split('\n').flatMap((line) => {
    const item = parseJson(line) as WorkItem | undefined;
    return typeof item?.title === 'string' && Array.isArray(item.blocked_by) ? [item] : [];
  });
  return [...new Map(items.map((item) => [item.id, item])).values()].sort((a, b) => a.priority - b.priority);
}

export function isOutstanding({ status }: WorkItem): boolean {
  return status === 'open' || status === 'in_progress';
}

/** A blocker that failed, or that does not exist, holds an item back too. */
export function isReady(item: WorkItem, all: readonly WorkItem[]): boolean {
  const isClosed = (blocker: string) => all.some(({ id, status }) => id === blocker && status === 'closed');
  return item.status === 'open' && item.blocked_by.every(isClosed);
}

export function itemLine({ id, status, priority, title, key }: WorkItem): string {
  return `${id} [${status}] P${priority} ${title}${key ? ` (key: ${key})` : ''}`;
}
