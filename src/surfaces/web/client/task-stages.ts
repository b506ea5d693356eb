import { useMemo } from 'preact/hooks';
import type { Tone } from '../../../journal/status.ts';
import { workInProgress } from '../../../kernel/state.ts';
import type { TaskCard } from '../listings.ts';
import { isRunning, type Live } from './live.ts';

export type TaskStage = 'waiting' | 'ready' | 'working' | 'parked' | 'done';

export const STAGES: Record<TaskStage, { label: string; tone: Tone }> = {
  waiting: { label: 'Waiting', tone: 'quiet' },
  ready: { label: 'Ready', tone: 'quiet' },
  working: { label: 'In progress', tone: 'busy' },
  parked: { label: 'Parked', tone: 'warn' },
  done: { label: 'Done', tone: 'good' },
};

export interface StagedTask extends TaskCard {
  stage: TaskStage;
  /** The unfinished tasks that it comes after. */
  waitsFor: string[];
}

/** The plan's tasks, each with its stage. Only the live run knows which ones are being built. */
export function useStaged(live: Live): StagedTask[] {
  const active = isRunning(live)
    ? workInProgress(live.history.state).flatMap(({ task }) => task?.group ?? task?.id ?? [])
    : [];
  return useMemo(() => staged(live.plan.cards, active), [live.plan, active.join()]);
}

function staged(cards: readonly TaskCard[], active: readonly string[]): StagedTask[] {
  const unfinished = new Set(cards.filter(({ state }) => state !== 'done').map(({ id }) => id));
  return cards.map((card) => {
    const waitsFor = card.after.filter((id) => unfinished.has(id));
    const open = waitsFor.length > 0 ? 'waiting' : 'ready';
    const idleStage = ({ open, blocked: 'parked', done: 'done' } as const)[card.state];
    return { ...card, waitsFor, stage: active.includes(card.id) ? 'working' : idleStage };
  });
}
