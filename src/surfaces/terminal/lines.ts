import { timeOfDay } from '../../formats/phrasing.ts';
import { clip, oneLine } from '../../formats/text.ts';
import { atMost } from '../../formats/wording.ts';
import { type Headline, headlineOf } from '../../journal/headlines.ts';
import { commandToReopen } from '../../journal/status.ts';
import { nameOfAsk } from '../../kernel/asks.ts';
import type { Entry, JournalEntry } from '../../kernel/events.ts';
import type { RunState } from '../../kernel/state.ts';
import { inert } from '../../system/inert.ts';
import { headerLines, summaryLines, type TerminalStyle, wrapped } from './header-and-summary.ts';
import { clipToColumns } from './width.ts';

const LABEL_WIDTH = 8;
const MARGIN = ' '.repeat('00:00 '.length + LABEL_WIDTH + 1);
const SHORTEST_TITLE = 16;
const START_OF_A_REASON = 30;
const MOST_PLAN_LINES = 40;
const MOST_COMMITS = 5;
const COLOURS = { good: 'green', bad: 'red', warn: 'yellow', quiet: 'dim' } as const;

/** The permanent lines for one entry, given the state after that entry. */
export function linesFor(entry: JournalEntry, state: RunState, style: TerminalStyle): string[] {
  if (entry.type === 'run-started') return headerLines(entry.header, entry.at, style);
  if (entry.type === 'run-ended') return summaryLines(entry.stop, state, style);
  const headline = entry.type !== 'replanned' && headlineOf(entry, state);
  if (!headline) return [];
  const { label, tone, task, text } = headline;
  const room = style.columns - MARGIN.length;
  const prefix = taskPrefix(task, room - (entry.type === 'landed' ? text.length : START_OF_A_REASON));
  const [first, ...more] = wrapped(prefix + text, room);
  const notes = notesUnder(entry, room).map((note) => oneLine(inert(note)));
  return [
    `${style.colours.dim(timeOfDay(entry.at))} ${style.colours[COLOURS[tone]](label.padEnd(LABEL_WIDTH))} ${first}`,
    ...[...more, ...notes].map((line) => MARGIN + line),
  ];
}

/** The task's id and title, the title cut to fit. */
function taskPrefix(task: Headline['task'], columns: number): string {
  if (!task) return '';
  if (task.title === undefined) return `${task.id} `;
  const room = Math.max(SHORTEST_TITLE, columns - task.id.length - 3);
  return `${task.id} ${clipToColumns(oneLine(inert(task.title)), Math.min(room, 120))}  `;
}

/** These are not wrapped, so that a command in one can be copied. */
function notesUnder(entry: JournalEntry, columns: number): string[] {
  const toAnswer = (id: string) => [`To answer: ${commandToReopen(id, 'question')}`];
  switch (entry.type) {
    case 'asked':
      return toAnswer(nameOfAsk(entry));
    case 'parked':
      if (entry.cause === 'question') return toAnswer(entry.task.id);
      return entry.ref ? [`To get its work back: git cherry-pick -n ${entry.ref}`] : [];
    case 'iterated':
      return entry.commits.slice(-MOST_COMMITS).map(({ id, subject }) => `${id.slice(0, 7)} ${clip(subject, 100)}`);
    case 'planned':
      return planChanges(entry, columns);
    default:
      return [];
  }
}

/** Every new check is shown, however many there are: each is a command that the build will run. */
function planChanges({ added, changed, removed, checks }: Entry<'planned'>, columns: number): string[] {
  const marked = Object.entries({ '+': added, '~': changed, '-': removed }).flatMap(([mark, tasks]) =>
    tasks.map(({ id, title }) => clipToColumns(`${mark} ${id} ${title}`, columns)),
  );
  return [
    ...atMost(MOST_PLAN_LINES, marked),
    ...checks.map(({ id, command }) => `${id} check: ${command.replaceAll('\n', ' ⏎ ')}`),
  ];
}
