import type { JournalEntry } from './events.ts';

/** A question that an agent is waiting on, until that time in epoch milliseconds. */
export interface Ask {
  askId: string;
  taskId: string | null;
  text: string;
  until: number;
  worker?: number;
}

/** The questions that can still be answered after an entry. */
export function asksAfter(asks: Ask[], entry: JournalEntry): Ask[] {
  switch (entry.type) {
    case 'asked': {
      const { askId, taskId, text, until, worker } = entry;
      return [...asks, { askId, taskId, text, until, worker }];
    }
    case 'answered':
    case 'unanswered':
      return asks.filter(({ askId }) => askId !== entry.askId);
    case 'agent-finished':
      return asks.filter(({ worker }) => worker !== entry.worker);
    case 'run-ended':
      return [];
    default:
      return asks;
  }
}

/** What `vralphy tasks answer` calls a question. */
export function nameOfAsk({ askId, taskId }: Pick<Ask, 'askId' | 'taskId'>): string {
  return taskId ?? askId;
}
