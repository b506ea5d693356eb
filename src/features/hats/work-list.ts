import { randomUUID } from 'node:crypto';
import { UserError } from '../../errors.ts';
import type { Environment } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';
import { readWorkItems, type WorkItem } from './collection/work-items.ts';
import { leave, runFile } from './emit.ts';

type Draft = Pick<WorkItem, 'title' | 'description' | 'key' | 'priority' | 'blocked_by'>;

/** The tasks of the run that started this agent. They are not the plan's: closing one verifies nothing. */
export class WorkList {
  readonly items: WorkItem[];
  readonly #file: string;

  constructor(env: Environment) {
    this.#file = runFile(env.VRALPHY_WORK_FILE);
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
    leave(this.#file, `${JSON.stringify(item)}\n`);
    return item;
  }
}
