import { randomUUID } from 'node:crypto';
import { UserError } from '../../errors.ts';
import { parseJson } from '../../formats/json.ts';
import type { Environment } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';
import { appendToRunFile, requireRunFile } from './emit.ts';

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

/** Each line is a whole item, and the last line with an id wins, so parallel workers only have to append. */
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

/** A blocker that failed, or that does not exist, still blocks the item. */
export function isReady(item: WorkItem, all: readonly WorkItem[]): boolean {
  const isClosed = (blocker: string) => all.some(({ id, status }) => id === blocker && status === 'closed');
  return item.status === 'open' && item.blocked_by.every(isClosed);
}

export function itemLine({ id, status, priority, title, key }: WorkItem): string {
  return `${id} [${status}] P${priority} ${title}${key ? ` (key: ${key})` : ''}`;
}

type Draft = Pick<WorkItem, 'title' | 'description' | 'key' | 'priority' | 'blocked_by'>;

/** The tasks of the run that started this agent. They are not the plan's: closing one verifies nothing. */
export class WorkList {
  readonly items: WorkItem[];
  readonly #file: string;

  constructor(env: Environment) {
    this.#file = requireRunFile(env.VRALPHY_WORK_FILE);
    this.items = readWorkItems(readIfPresent(this.#file) ?? '');
  }

  /** By its id or its key. */
  find(name: string): WorkItem {
    const item = this.items.find(({ id, key }) => id === name || key === name);
    if (item) return item;
    throw new UserError(`There is no task ${name}.`, 'To see them all: ralph tools task list --all');
  }

  /** An item with the same key is brought up to date, and keeps its id and status. */
  ensure(draft: Draft): { item: WorkItem; isNew: boolean } {
    const known = this.items.find(({ key }) => key !== undefined && key === draft.key);
    const id = `task-${Math.floor(Date.now() / 1000)}-${randomUUID().slice(0, 4)}`;
    const base = known ?? { id, status: 'open' as const, created: new Date().toISOString() };
    const item = this.#save({ ...base, ...draft, description: draft.description ?? known?.description });
    return { item, isNew: !known };
  }

  move(name: string, status: WorkItem['status']): WorkItem {
    const now = new Date().toISOString();
    const item = this.find(name);
    const started = status === 'in_progress' ? (item.started ?? now) : item.started;
    return this.#save({
      ...item,
      status,
      started,
      closed: status === 'closed' || status === 'failed' ? now : undefined,
    });
  }

  #save(item: WorkItem): WorkItem {
    appendToRunFile(this.#file, `${JSON.stringify(item)}\n`);
    return item;
  }
}
