import { duration } from '../../../app/phrasing.ts';
import type { Card } from '../../../app/watch/outlook.ts';
import { counted } from '../../../documents/wording.ts';
import type { Work } from '../../../kernel/state.ts';
import { exitCodeOf } from '../../../kernel/stop.ts';
import type { Tone } from './headlines.ts';
import type { Live } from './live.ts';
import { moment } from './time.ts';

export type Stage = 'waiting' | 'ready' | 'working' | 'parked' | 'done';

export const STAGES: Record<Stage, { label: string; tone: Tone }> = {
  waiting: { label: 'Waiting', tone: 'quiet' },
  ready: { label: 'Ready', tone: 'quiet' },
  working: { label: 'In hand', tone: 'busy' },
  parked: { label: 'Parked', tone: 'warn' },
  done: { label: 'Done', tone: 'good' },
};

export interface Staged extends Card {
  stage: Stage;
  /** The unfinished tasks that it comes after. */
  waitsFor: string[];
}

export function isRunning({ run, chronicle }: Live): boolean {
  return run?.isLive === true && chronicle.state.stop === null;
}

export function workInHand(live: Live): Work[] {
  return isRunning(live) ? Object.values(live.chronicle.state.work).filter(({ inProgress }) => inProgress) : [];
}

export function staged(cards: readonly Card[], inHand: readonly (string | undefined)[]): Staged[] {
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

export function standingOf(live: Live, tasks: readonly Staged[]): Standing {
  const { stop, isPaused, isStopping, waiting } = live.chronicle.state;
  if (!live.run) {
    const next = tasks.length > 0 ? 'vralphy build' : 'vralphy plan';
    return { label: 'No run yet', tone: 'quiet', text: `Run ${next} in a terminal, and this page follows it.` };
  }
  if (stop) {
    const label = stop.reason === 'finished' ? 'Finished' : 'Ended';
    const isFine = exitCodeOf(stop) === 0 || stop.reason === 'interrupted';
    // Parked tasks speak for themselves, and may have been seen to since.
    if (isFine || (stop.reason === 'needs-person' && live.chronicle.state.tasks.blocked > 0))
      return { label, tone: stop.reason === 'finished' ? 'good' : 'quiet', text: stop.message };
    return { label, tone: exitCodeOf(stop) === 1 ? 'bad' : 'warn', text: stop.message, fix: stop.fix, needsYou: true };
  }
  if (!live.run.isLive) {
    const fix = 'Run the same command again: it tidies up, and goes on.';
    return { label: 'Cut off', tone: 'bad', text: 'The run was cut off.', fix, needsYou: true };
  }
  if (isStopping) return { label: 'Stopping', tone: 'quiet', text: 'The run stops once the work in hand is over.' };
  if (isPaused)
    return { label: 'Paused', tone: 'warn', text: 'The run is paused, and starts nothing new.', needsYou: true };
  if (waiting) {
    const left = duration(Math.max(0, waiting.until - Date.now()));
    return {
      label: 'Waiting',
      tone: 'quiet',
      text: `It goes on by itself at ${moment(waiting.until)}, in ${left}: ${waiting.why}`,
    };
  }
  const busy = workInHand(live).length;
  return {
    label: 'Running',
    tone: 'busy',
    text: busy > 0 ? `${counted(busy, 'agent')} at work.` : 'The run is going on.',
  };
}
