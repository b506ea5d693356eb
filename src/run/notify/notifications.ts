import { basename } from 'node:path';
import { dotted, moment, timeOfDay } from '../../formats/phrasing.ts';
import { counted, gist, joined, listed } from '../../formats/wording.ts';
import { commandToReopen, runStatus } from '../../journal/status.ts';
import { nameOfAsk } from '../../kernel/asks.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { countOutcomes } from '../../kernel/exams.ts';
import { costOf, type RunState } from '../../kernel/state.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';

/** A shorter wait is a retry, which is over before anybody could act. */
const LONG_WAIT_MS = 3 * 60_000;

export interface Notification {
  event: 'verdict' | 'question' | 'waiting' | 'suspended' | 'pull-request';
  headline: string;
  /** Short enough for every channel. */
  text: string;
  /** Extra fields for a program that receives it through a webhook. */
  details: object;
}

export const projectName = (root: string): string => gist(basename(root), 60);

export const titleFor = (root: string, headline: string): string => `vralphy in ${projectName(root)}: ${headline}`;

/** The notification for an entry, or `null` if the entry is not worth sending to a user who is away. */
export function notificationFor(entry: JournalEntry, state: RunState): Notification | null {
  switch (entry.type) {
    case 'parked': {
      if (entry.cause !== 'question') return null;
      const { task, reason: question, holdsUp } = entry;
      const command = commandToReopen(task.id, 'question', state.header?.planFlag);
      const held = holdsUp.length > 0 ? `\nIt holds up ${listed(holdsUp)}.` : '';
      const text = `${task.id} ${gist(task.title, 100)}\n${gist(question, 600)}${held}\nTo answer: ${command}`;
      return { event: 'question', headline: `${task.id} has a question`, text, details: { task, question, command } };
    }
    case 'asked': {
      const { askId, taskId, text: question, until } = entry;
      const command = commandToReopen(nameOfAsk(entry), 'question');
      const text = `${gist(question, 600)}\nIt waits until ${timeOfDay(until)}.\nTo answer: ${command}`;
      const headline = `${taskId ?? 'an agent'} is waiting for an answer`;
      return { event: 'question', headline, text, details: { askId, taskId, question, until, command } };
    }
    case 'waiting': {
      const { until, at, why } = entry;
      if (until - at < LONG_WAIT_MS) return null;
      const text = `${gist(why, 300)}\nThe run goes on by itself at ${moment(until, at)}.`;
      return { event: 'waiting', headline: 'waiting', text, details: { until } };
    }
    case 'paused': {
      if (entry.why === null) return null;
      const text = joined('\n', [entry.why, ...runStatus(state, { isLive: true }).advice]);
      return { event: 'suspended', headline: 'paused', text, details: {} };
    }
    case 'handed-over': {
      const { text, hasFailed } = entry;
      const headline = hasFailed ? 'the pull request failed' : 'the pull request is ready';
      return { event: 'pull-request', headline, text: gist(text, 900), details: { hasFailed } };
    }
    case 'run-ended':
      return verdict(entry.stop, state);
    default:
      return null;
  }
}

function verdict(stop: Stop, state: RunState): Notification {
  const { header, landed, unchecked, tasks, spent } = state;
  const { tally, message, advice, nextCommand } = runStatus(state, { isLive: false });
  const questions = state.questions.length;
  const doubts = state.doubts.length;
  const doubted = [...new Set(state.doubts.map(({ id }) => id))];
  const facts = {
    verified: landed - unchecked,
    tasks,
    criteria: countOutcomes(state.scenarios),
    questions,
    doubts,
    costUsd: costOf(spent),
  };
  return {
    event: 'verdict',
    headline: `${header?.workflow} ${stop.reason === 'finished' ? 'finished' : 'ended'}`,
    text: joined('\n', [
      dotted(tally, questions > 0 && counted(questions, 'question')),
      gist(message, 600),
      doubts > 0 && `Builders stated ${counted(doubts, 'doubt')}, on ${listed(doubted)}. See: vralphy report`,
      gist(advice.join(' '), 400),
    ]),
    details: { reason: stop.reason, exitCode: exitCodeOf(stop), nextCommand, ...facts },
  };
}
