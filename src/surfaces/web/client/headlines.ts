import { dotted } from '../../../app/phrasing.ts';
import { listed } from '../../../documents/wording.ts';
import type { JournalEntry } from '../../../kernel/events.ts';
import { exitCodeOf } from '../../../kernel/stop.ts';
import { moment } from './time.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

export interface Headline {
  seq: number;
  at: number;
  label: string;
  tone: Tone;
  taskId?: string;
  text: string;
}

/** What an entry adds to the list of recent events, if it is news to a person. */
export function headlineOf(entry: JournalEntry): Headline | null {
  const line = (label: string, tone: Tone, text: string, taskId?: string) =>
    ({ seq: entry.seq, at: entry.at, label, tone, text, taskId }) satisfies Headline;
  switch (entry.type) {
    case 'run-started':
      return line('started', 'quiet', listed(entry.header.agents));
    case 'baseline':
      return entry.failing.length > 0 ? line('checks red', 'bad', listed(entry.failing)) : null;
    case 'landed':
      return line(
        entry.checked ? 'verified' : 'unchecked',
        entry.checked ? 'good' : 'warn',
        entry.task.title,
        entry.task.id,
      );
    case 'rejected':
      return line('rejected', 'bad', entry.reason, entry.task?.id);
    case 'parked':
      return line(entry.cause === 'question' ? 'asks' : 'parked', 'warn', entry.reason, entry.task.id);
    case 'asked':
      return line('asks', 'warn', entry.text, entry.taskId ?? undefined);
    case 'answered':
      return line('answered', 'quiet', entry.text);
    case 'suspended':
      return line('interrupted', 'quiet', 'Its partial work is kept for the next build.', entry.task.id);
    case 'findings':
      return line(
        'flagged',
        'warn',
        listed(
          entry.findings.map(({ text }) => text),
          3,
        ),
        entry.taskId,
      );
    case 'check-finished':
      return entry.status === 'flaky' ? line('flaky', 'warn', entry.name) : null;
    case 'hook-finished':
      return entry.failure ? line('hook failed', 'warn', `${entry.name}: ${entry.failure}`) : null;
    case 'planned':
    case 'replanned': {
      const counts = (['added', 'changed', 'removed'] as const).map((verb) => `${entry[verb].length} ${verb}`);
      return line('planned', 'good', counts.join(', '));
    }
    case 'iterated':
      return entry.failure
        ? line('failed', 'bad', entry.failure)
        : line(
            'finished',
            'good',
            `Iteration ${entry.iteration}. ${listed(
              entry.commits.map(({ subject }) => subject),
              3,
            )}`,
          );
    case 'emitted':
      return line('event', 'quiet', dotted(entry.topic, entry.to && `for ${entry.to}`, entry.payload));
    case 'waiting':
      return line('waiting', 'quiet', `until ${moment(entry.until)}: ${entry.why}`);
    case 'paused':
      return line('paused', 'warn', entry.why ?? '');
    case 'resumed':
    case 'stopping':
      return line(entry.type, 'quiet', '');
    case 'steered':
      return line('steered', 'quiet', entry.text);
    case 'edited':
      return line('edited', 'quiet', entry.verb, entry.taskId);
    case 'notice':
      return line(entry.level, entry.level === 'warning' ? 'warn' : 'quiet', entry.text);
    case 'run-ended':
      return line('ended', exitCodeOf(entry.stop) === 0 ? 'good' : 'warn', entry.stop.message);
    default:
      return null;
  }
}
