import { duration, inert, moment, spending, timeOfDay } from '../../app/phrasing.ts';
import { commandToReopen, iterationCounts } from '../../app/report/verdict.ts';
import { clip, oneLine } from '../../documents/text.ts';
import { atMost, counted, joined, listed } from '../../documents/wording.ts';
import { nameOfAsk } from '../../kernel/asks.ts';
import { findingText } from '../../kernel/check.ts';
import type { Entry, JournalEntry, TaskRef } from '../../kernel/events.ts';
import { type RunState, testCountOf, workOf } from '../../kernel/state.ts';
import { acceptedText, headerLines, type Look, summaryLines, wrapped } from './header-and-summary.ts';
import { clipToColumns } from './width.ts';

const LABEL_WIDTH = 8;
const SHORTEST_TITLE = 16;
const MOST_PLAN_LINES = 40;
const MOST_COMMITS = 5;

type Tone = 'green' | 'red' | 'yellow' | 'dim';

/** The permanent lines for one entry, given the state that it led to. */
export function linesFor(entry: JournalEntry, state: RunState, look: Look): string[] {
  const line = (label: string, tone: Tone, text: string) => stamped(entry.at, label, tone, text, look);
  const about = (task: TaskRef, rest: string) => `${titled(task, rest, look)}  ${rest}`;
  switch (entry.type) {
    case 'run-started':
      return headerLines(entry.header, entry.at, look);
    case 'baseline': {
      // An iteration's own line tells of its checks.
      if (state.header?.free && workOf(state, entry)?.inProgress) return [];
      const facts = [entry.tests !== null && counted(entry.tests, 'test'), duration(entry.durationMs)]
        .filter(Boolean)
        .join(', ');
      if (entry.failing.length > 0) return line('baseline', 'red', `red: ${listed(entry.failing)}`);
      return entry.accepted
        ? line('baseline', 'yellow', `${counted(entry.accepted, 'accepted failure')}, and no other (${facts})`)
        : line('baseline', 'green', `green (${facts})`);
    }
    case 'accepted-failures':
      return line(
        'accepted',
        'yellow',
        entry.names.length > 0 ? acceptedText(entry.names) : 'no failing test is left on the list',
      );
    case 'landed':
      return line('done', 'green', about(entry.task, landedFacts(entry, state)));
    case 'rejected': {
      if (!entry.task) return line('rejected', 'red', `pass ${entry.attempt}/${entry.of}: ${entry.reason}`);
      return line(
        'rejected',
        'red',
        `${titled(entry.task, ' '.repeat(30), look)}  attempt ${entry.attempt}/${entry.of}: ${entry.reason}`,
      );
    }
    case 'parked': {
      const label = entry.cause === 'failed' ? 'parked' : entry.cause;
      const held = entry.holdsUp.length > 0 && `with ${listed(entry.holdsUp)}`;
      const outcome = [label !== 'parked' && 'parked', held].filter(Boolean).join(', ');
      const next =
        entry.cause === 'question'
          ? commandToReopen(entry.task.id, entry.cause)
          : entry.ref && `git cherry-pick -n ${entry.ref}`;
      const hint = next ? [`${entry.cause === 'question' ? 'To answer' : 'To get its work back'}: ${next}`] : [];
      return [
        ...line(
          label,
          'yellow',
          `${titled(entry.task, ' '.repeat(30), look)}  ${outcome && `${outcome}: `}${entry.reason}`,
        ),
        ...hint.map(indented),
      ];
    }
    case 'iterated': {
      const text = iterationText(entry, state);
      return [
        ...(entry.failure === null ? line('done', 'green', text) : line('failed', 'red', `${text}: ${entry.failure}`)),
        ...entry.commits
          .slice(-MOST_COMMITS)
          .map(({ id, subject }) => indented(`${id.slice(0, 7)} ${clip(subject, 100)}`)),
      ];
    }
    case 'committed':
      return line('commit', 'green', `${entry.commit.id.slice(0, 7)} ${entry.commit.subject}`);
    case 'suspended':
      return entry.files.length > 0
        ? line('kept', 'dim', `${entry.task.id} partial work stays for its next attempt: ${listed(entry.files)}`)
        : [];
    case 'waiting':
      return line(
        'waiting',
        'yellow',
        `until ${moment(entry.until, entry.at)} (${duration(entry.until - entry.at)}): ${entry.why}`,
      );
    case 'check-finished':
      return entry.status === 'flaky'
        ? line('flaky', 'yellow', `${entry.name} failed, then passed on the same tree`)
        : [];
    case 'findings': {
      const found = entry.findings.map(findingText);
      return line('flagged', 'yellow', `${entry.taskId} ${listed(found, 4)}`);
    }
    case 'reviewed':
      if (entry.taskId !== null && !entry.accepted) return [];
      return line(
        'reviewed',
        entry.accepted ? 'dim' : 'yellow',
        `${entry.taskId ?? 'the run'} ${entry.accepted ? 'accepted' : 'not accepted'}: ${clip(entry.reason, 300)}`,
      );
    case 'planned':
      return [
        ...line('planned', 'green', `pass ${entry.pass}: ${planSummary(entry)}`),
        ...planChanges(entry, look).map(indented),
      ];
    case 'emitted': {
      const route = entry.to === null ? entry.topic : `${entry.topic} -> ${entry.to}`;
      return line('event', 'dim', entry.to !== null && entry.payload ? `${route}: ${clip(entry.payload, 100)}` : route);
    }
    case 'hook-finished':
      return entry.failure ? line('hook', 'yellow', `${entry.point} "${entry.name}" failed: ${entry.failure}`) : [];
    case 'paused':
      return line('paused', 'yellow', `${entry.why ? `${entry.why} ` : ''}To go on: vralphy resume`);
    case 'resumed':
      return line('resumed', 'dim', '');
    case 'stopping':
      return line('stopping', 'yellow', entry.now ? 'now' : `after the ${stepOf(state)} in hand`);
    case 'steered':
      return line('steered', 'dim', `${entry.keep ? 'every brief' : 'the next brief'}: ${clip(entry.text, 200)}`);
    case 'asked':
      return [
        ...line(
          'asks',
          'yellow',
          `${entry.taskId ?? 'the agent'} waits until ${timeOfDay(entry.until)}: ${entry.text}`,
        ),
        indented(`To answer: ${commandToReopen(nameOfAsk(entry), 'question')}`),
      ];
    case 'answered':
      return line('answered', 'dim', `by ${entry.by}: ${clip(entry.text, 200)}`);
    case 'unanswered':
      return line('no reply', 'dim', 'the agent goes on without an answer');
    case 'edited':
      return line('edited', 'dim', `vralphy tasks ${entry.verb}: ${entry.taskId}`);
    case 'handed-over':
      return line(entry.hasFailed ? 'warning' : 'note', entry.hasFailed ? 'yellow' : 'dim', entry.text);
    case 'notice':
      return line(entry.level, entry.level === 'warning' ? 'yellow' : 'dim', entry.text);
    case 'run-ended':
      return summaryLines(entry.stop, state, look);
    default:
      return [];
  }
}

/** What the run takes up one at a time. */
export function stepOf({ header }: RunState): string {
  return header?.free ? 'iteration' : header?.workflow === 'plan' ? 'pass' : 'task';
}

/** How far the run is, in one line. */
export function progressText(state: RunState): string {
  if (state.header?.free) return iterationCounts(state);
  const { done, blocked, open } = state.tasks;
  if (state.header?.workflow === 'plan') return counted(open, 'open task');
  return [`${done} done`, blocked > 0 && `${blocked} parked`, `${open} left`].filter(Boolean).join(', ');
}

function iterationText(entry: Entry<'iterated'>, state: RunState): string {
  const work = workOf(state, entry);
  return joined('  ', [
    `iteration ${entry.iteration}`,
    entry.role !== 'run' && entry.role,
    work && duration(entry.at - work.startedAt),
    work && work.spent.usd + work.spent.tokens > 0 && spending(work.spent),
    entry.role === 'run' && entry.failure === null && state.failing?.length === 0 && 'checks green',
  ]);
}

function landedFacts(entry: Entry<'landed'>, state: RunState): string {
  const work = workOf(state, entry);
  const [before, after] = [work?.testsBefore ?? null, testCountOf(state)];
  return joined('  ', [
    work && duration(entry.at - work.startedAt),
    work && work.spent.usd + work.spent.tokens > 0 && spending(work.spent),
    `+${entry.added} -${entry.removed}`,
    !entry.checked && 'unchecked',
    before !== null && after !== before && `tests ${before}→${after}`,
    entry.commit.slice(0, 7),
  ]);
}

function planSummary({ added, changed, removed }: Entry<'planned'>): string {
  const parts = Object.entries({ added, changed, removed }).flatMap(([verb, tasks]) =>
    tasks.length > 0 ? `${tasks.length} ${verb}` : [],
  );
  return parts.join(', ') || 'no task changed';
}

/** Every new check is shown, however many there are: each is a command that the build will run. */
function planChanges({ added, changed, removed, checks }: Entry<'planned'>, { columns }: Look): string[] {
  const marked = Object.entries({ '+': added, '~': changed, '-': removed }).flatMap(([mark, tasks]) =>
    tasks.map(({ id, title }) => clipToColumns(`${mark} ${id} ${title}`, columns - MARGIN.length)),
  );
  return [
    ...atMost(MOST_PLAN_LINES, marked),
    ...checks.map(({ id, command }) => `${id} check: ${command.replaceAll('\n', ' ⏎ ')}`),
  ];
}

const MARGIN = ' '.repeat('00:00 '.length + LABEL_WIDTH + 1);

function indented(text: string): string {
  return MARGIN + oneLine(inert(text));
}

/** The task's id and title, the title cut so that `rest` fits on the line. */
function titled({ id, title }: TaskRef, rest: string, { columns }: Look): string {
  const room = Math.max(SHORTEST_TITLE, columns - MARGIN.length - id.length - rest.length - 3);
  return `${id} ${clipToColumns(oneLine(inert(title)), Math.min(room, 120))}`;
}

function stamped(at: number, label: string, tone: Tone, text: string, { colours, columns }: Look): string[] {
  const [first, ...more] = wrapped(text, columns - MARGIN.length);
  return [
    `${colours.dim(timeOfDay(at))} ${colours[tone](label.padEnd(LABEL_WIDTH))} ${first}`,
    ...more.map((line) => MARGIN + line),
  ];
}
