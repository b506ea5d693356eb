import { useMemo } from 'preact/hooks';
import { EXIT } from '../../../errors.ts';
import { duration, moment } from '../../../formats/phrasing.ts';
import { counted } from '../../../formats/wording.ts';
import { workInHand } from '../../../kernel/state.ts';
import { exitCodeOf, type Stop } from '../../../kernel/stop.ts';
import type { Card } from '../listings.ts';
import type { Live } from './live.ts';
import type { Tone } from './parts.tsx';

export type TaskStage = 'waiting' | 'ready' | 'working' | 'parked' | 'done';

export const STAGES: Record<TaskStage, { label: string; tone: Tone }> = {
  waiting: { label: 'Waiting', tone: 'quiet' },
  ready: { label: 'Ready', tone: 'quiet' },
  working: { label: 'In hand', tone: 'busy' },
  parked: { label: 'Parked', tone: 'warn' },
  done: { label: 'Done', tone: 'good' },
};

export interface StagedTask extends Card {
  stage: TaskStage;
  /** The unfinished tasks that it comes after. */
  waitsFor: string[];
}

export function isRunning({ run, chronicle }: Live): boolean {
  return run?.isLive === true && chronicle.state.stop === null;
}

/** The plan's tasks, with what a live run knows and the plan does not say. */
export function useStaged(live: Live): StagedTask[] {
  const inHand = isRunning(live) ? workInHand(live.chronicle.state).flatMap(({ task }) => task?.id ?? []) : [];
  return useMemo(() => staged(live.plan.cards, inHand), [live.plan, inHand.join()]);
}

function staged(cards: readonly Card[], inHand: readonly string[]): StagedTask[] {
  const unfinished = new Set(cards.filter(({ state }) => state !== 'done').map(({ id }) => id));
  return cards.map((card) => {
    const waitsFor = card.after.filter((id) => unfinished.has(id));
    const open = waitsFor.length > 0 ? 'waiting' : 'ready';
    const atRest = ({ open, blocked: 'parked', done: 'done' } as const)[card.state];
    return { ...card, waitsFor, stage: inHand.includes(card.id) ? 'working' : atRest };
  });
}

/** How the run stands. `needsYou` means that it will not go on by itself. */
export interface Standing {
  label: string;
  tone: Tone;
  text: string;
  fix?: string;
  needsYou?: boolean;
}

export function describeRun(live: Live, tasks: readonly StagedTask[]): Standing {
  const { stop, isPaused, isStopping, waiting } = live.chronicle.state;
  if (!live.run) {
    const next = tasks.length > 0 ? 'vralphy build' : 'vralphy plan';
    return { label: 'No run yet', tone: 'quiet', text: `Run ${next} in a terminal, and this page follows it.` };
  }
  if (stop) return endingOf(stop, live, tasks);
  if (!live.run.isLive) {
    const fix = 'Run the same command again: it tidies up, and goes on.';
    return { label: 'Cut off', tone: 'bad', text: 'The run was cut off.', fix, needsYou: true };
  }
  if (isStopping) return { label: 'Stopping', tone: 'quiet', text: 'The run stops once the work in hand is over.' };
  if (isPaused)
    return { label: 'Paused', tone: 'warn', text: 'The run is paused, and starts nothing new.', needsYou: true };
  if (waiting) {
    const text = `It goes on by itself at ${moment(waiting.until)}, in ${duration(waiting.until - Date.now())}: ${waiting.why}`;
    return { label: 'Waiting', tone: 'quiet', text };
  }
  const busy = workInHand(live.chronicle.state).length;
  return {
    label: 'Running',
    tone: 'busy',
    text: busy > 0 ? `${counted(busy, 'agent')} at work.` : 'The run is going on.',
  };
}

function endingOf(stop: Stop, { chronicle: { state } }: Live, tasks: readonly StagedTask[]): Standing {
  // Parked tasks speak for themselves, and may have been seen to since.
  const isAboutParked = stop.reason === 'needs-person' && state.tasks.blocked > 0;
  const exitCode = exitCodeOf(stop);
  if (exitCode !== EXIT.ok && stop.reason !== 'interrupted' && !isAboutParked) {
    const tone = exitCode === EXIT.failed ? 'bad' : 'warn';
    return { label: 'Ended', tone, text: stop.message, fix: stop.fix, needsYou: true };
  }
  const count = (wanted: TaskStage) => tasks.filter(({ stage }) => stage === wanted).length;
  const hasPlanMovedOn =
    !state.header?.free && count('parked') + count('done') < state.tasks.blocked + state.tasks.done;
  const ready = counted(count('ready'), 'task is', 'tasks are');
  return {
    ...(stop.reason === 'finished' ? { label: 'Finished', tone: 'good' } : { label: 'Ended', tone: 'quiet' }),
    text: hasPlanMovedOn ? 'The run has ended.' : stop.message,
    fix: count('ready') > 0 ? `${ready} ready for the next vralphy build.` : undefined,
  };
}
