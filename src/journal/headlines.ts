import { LAYOUT } from '../formats/layout.ts';
import { attemptName, duration, moment, spending, stepOf, timeOfDay } from '../formats/phrasing.ts';
import { clip } from '../formats/text.ts';
import { counted, joined, listed } from '../formats/wording.ts';
import { findingText } from '../kernel/check.ts';
import type { Entry, JournalEntry, RunHeader } from '../kernel/events.ts';
import { type RunState, testCountOf, workOf } from '../kernel/state.ts';
import { exitCodeOf } from '../kernel/stop.ts';
import { changedSpecsText, checksText, RESUME, type Tone } from './status.ts';

export interface Headline {
  label: string;
  tone: Exclude<Tone, 'busy'>;
  /** Shown before the text. The title is given only on the line that ends an attempt. */
  task?: { id: string; title?: string } | null;
  text: string;
}

const DISPUTE_VERDICTS = {
  withdrawn: 'its check is wrong, and is withdrawn',
  stands: 'its check is right, and stands',
  ask: 'the spec leaves it open, so you are asked',
};

function line(label: string, tone: Headline['tone'], text: string, task?: Headline['task']): Headline {
  return { label, tone, text, task };
}

/** The line that the terminal and the dashboard show for an entry. `state` is the state after that entry. */
export function headlineOf(entry: JournalEntry, state: RunState): Headline | null {
  switch (entry.type) {
    case 'run-started':
      return line('started', 'quiet', listed(entry.header.agents));
    case 'baseline':
      // Checks that run within an iteration are reported on that iteration's line.
      return state.header?.free && workOf(state, entry)?.inProgress ? null : baseline(entry);
    case 'accepted-failures':
      return line('accepted', 'warn', acceptedText(entry.names));
    case 'landed':
      return line('done', entry.checked ? 'good' : 'warn', landedFacts(entry, state), entry.task);
    case 'rejected':
      if (entry.isFree) return line('conflict', 'warn', entry.reason, entry.task);
      return line('rejected', 'bad', `${attemptName(entry, state)}/${entry.of}: ${entry.reason}`, entry.task);
    case 'parked':
      return parked(entry);
    case 'iterated': {
      const facts = iterationFacts(entry, state);
      return entry.failure === null ? line('done', 'good', facts) : line('failed', 'bad', `${facts}: ${entry.failure}`);
    }
    case 'committed':
      return line('commit', 'good', `${entry.commit.id.slice(0, 7)} ${entry.commit.subject}`);
    case 'suspended':
      if (entry.files.length === 0) return null;
      return line('kept', 'quiet', `partial work stays for its next attempt: ${listed(entry.files)}`, {
        id: entry.task.id,
      });
    case 'waiting':
      return line(
        'waiting',
        'warn',
        `until ${moment(entry.until, entry.at)} (${duration(entry.until - entry.at)}): ${entry.why}`,
      );
    case 'check-finished':
      return entry.status === 'flaky'
        ? line(
            'flaky',
            'warn',
            joined(': ', [`${entry.name} failed, then passed on the same tree`, listed(entry.flakyTests ?? [], 5)]),
          )
        : null;
    case 'challenged':
      return challenged(entry);
    case 'findings':
      return line('flagged', 'warn', listed(entry.findings.map(findingText), 4), { id: entry.taskId });
    case 'reviewed':
      return reviewed(entry);
    case 'exam-started':
      return line(
        'exam',
        'quiet',
        `examining ${joined(': ', [entry.spec, listed(entry.criteria.flatMap((id) => id ?? []))])}`,
      );
    case 'exam-finished':
      if (entry.isKept && entry.commit === null) return line('exam', 'quiet', `the exam of ${entry.spec} is written`);
      return entry.commit === null
        ? line('exam', 'warn', `${entry.spec} has no new exam`)
        : line('exam', 'quiet', `the exam of ${entry.spec} is committed  ${entry.commit.slice(0, 7)}`);
    case 'scenarios-run':
      return scenariosRun(entry);
    case 'disputed': {
      const text = `${DISPUTE_VERDICTS[entry.verdict]}: ${clip(entry.reason, 300)}`;
      return line('disputed', entry.verdict === 'stands' ? 'quiet' : 'warn', text, { id: entry.taskId });
    }
    case 'planned':
      return line('planned', 'good', `pass ${entry.pass}: ${planSummary(entry)}`);
    case 'replanned':
      return line('planned', 'good', planSummary(entry));
    case 'emitted':
      if (entry.to === null) return line('event', 'quiet', entry.topic);
      return line('event', 'quiet', joined(': ', [`${entry.topic} -> ${entry.to}`, clip(entry.payload, 100)]));
    case 'hook-finished':
      return entry.failure ? line('hook', 'warn', `${entry.point} "${entry.name}" failed: ${entry.failure}`) : null;
    case 'paused':
      return line('paused', 'warn', joined(' ', [entry.why, `To go on: ${RESUME}`]));
    case 'resumed':
      return line('resumed', 'quiet', '');
    case 'stopping':
      return line('stopping', 'warn', entry.now ? 'now' : `after the current ${stepOf(state)}`);
    case 'steered':
      return line('steered', 'quiet', `${entry.keep ? 'every brief' : 'the next brief'}: ${clip(entry.text, 200)}`);
    case 'asked': {
      const waits = `waits until ${timeOfDay(entry.until)}: ${entry.text}`;
      return entry.taskId
        ? line('asks', 'warn', waits, { id: entry.taskId })
        : line('asks', 'warn', `the agent ${waits}`);
    }
    case 'answered':
      return line('answered', 'quiet', `by ${entry.by}: ${clip(entry.text, 200)}`);
    case 'unanswered':
      return line('no reply', 'quiet', 'the agent goes on without an answer');
    case 'specs-changed':
      return line('warning', 'warn', changedSpecsText(entry.specs));
    case 'edited':
      return line('edited', 'quiet', `vralphy tasks ${entry.verb}: ${entry.taskId}`);
    case 'branched':
      return line('warning', 'warn', `${entry.why}. The run goes on on the branch ${entry.branch}.`);
    case 'handed-over':
      return entry.hasFailed ? line('warning', 'warn', entry.text) : line('note', 'quiet', entry.text);
    case 'notice':
      return line(entry.level, entry.level === 'warning' ? 'warn' : 'quiet', entry.text);
    case 'run-ended':
      return line('ended', exitCodeOf(entry.stop) === 0 ? 'good' : 'warn', entry.stop.message);
    default:
      return null;
  }
}

export function mcpLines({ offered, withheld }: NonNullable<RunHeader['mcp']>): string[] {
  const how = `To offer one, list it under "mcpServers" in ${LAYOUT.config}`;
  return [
    ...(offered.length > 0 ? [`MCP servers: ${listed(offered, 20)}`] : []),
    ...(withheld.length > 0 ? [`MCP servers not offered: ${listed(withheld, 20)}. ${how}`] : []),
  ];
}

export function acceptedText(names: readonly string[]): string {
  if (names.length === 0) return 'no failing test is left on the list';
  return `${counted(names.length, 'failing test')}: ${listed(names, 5)}`;
}

function baseline({ failing, accepted, tests, durationMs }: Entry<'baseline'>): Headline {
  if (failing.length > 0) return line('baseline', 'bad', `red: ${listed(failing)}`);
  const facts = joined(', ', [tests !== null && counted(tests, 'test'), duration(durationMs)]);
  if (accepted) return line('baseline', 'warn', `${counted(accepted, 'accepted failure')}, and no other (${facts})`);
  return line('baseline', 'good', `green (${facts})`);
}

function parked({ task, cause, reason, holdsUp }: Entry<'parked'>): Headline {
  const outcome = joined(', ', [cause !== 'failed' && 'parked', holdsUp.length > 0 && `with ${listed(holdsUp)}`]);
  return line(cause === 'failed' ? 'parked' : cause, 'warn', joined(': ', [outcome, reason]), task);
}

/** Hollow tests get their line as a finding. Nor is there a line where there was nothing to run and nothing to list. */
function challenged({ taskId, verdict, why, untested, runs }: Entry<'challenged'>): Headline | null {
  if (verdict === 'hollow' || (runs === 0 && untested.length === 0)) return null;
  const names = untested.map(({ name }) => name);
  const text = joined('; ', [why, names.length > 0 && `no test depends on ${listed(names, 5)}`]);
  return line(verdict === 'tested' ? 'tested' : 'untested', 'quiet', text, { id: taskId });
}

/** A task that the reviewer refuses gets no line here, since its rejection has one. */
function reviewed({ taskId, accepted, reason }: Entry<'reviewed'>): Headline | null {
  const verdict = `${accepted ? 'accepted' : 'not accepted'}: ${clip(reason, 300)}`;
  if (taskId === null) return line('reviewed', accepted ? 'quiet' : 'warn', `the run ${verdict}`);
  return accepted ? line('reviewed', 'quiet', verdict, { id: taskId }) : null;
}

function scenariosRun({ spec, proven, unproven, failing, look, durationMs }: Entry<'scenarios-run'>): Headline {
  const outcomes = joined('; ', [
    failing.length > 0 && `${listed(failing)} failing`,
    proven.length > 0 && `${listed(proven)} proven`,
    unproven.length > 0 && `${listed(unproven)} not proven, as the scenarios pass without the work`,
    look.length > 0 && `${listed(look)} to look at`,
  ]);
  const text = `${spec}: ${outcomes || 'no scenario to run'}  ${duration(durationMs)}`;
  if (failing.length > 0) return line('failing', 'bad', text);
  const isAllProven = proven.length > 0 && unproven.length + look.length === 0;
  return isAllProven ? line('proven', 'good', text) : line('exam', 'warn', text);
}

function timeAndCost(entry: JournalEntry, state: RunState): string {
  const work = workOf(state, entry);
  if (!work) return '';
  const { startedAt, spent } = work;
  return joined('  ', [duration(entry.at - startedAt), spent.usd + spent.tokens > 0 && spending(spent)]);
}

function iterationFacts(entry: Entry<'iterated'>, state: RunState): string {
  return joined('  ', [
    `iteration ${entry.iteration}`,
    entry.role !== 'run' && entry.role,
    timeAndCost(entry, state),
    entry.role === 'run' && entry.failure === null && state.failing?.length === 0 && checksText(state),
  ]);
}

function landedFacts(entry: Entry<'landed'>, state: RunState): string {
  const [before, after] = [workOf(state, entry)?.testsBefore ?? null, testCountOf(state)];
  return joined('  ', [
    timeAndCost(entry, state),
    `+${entry.added} -${entry.removed}`,
    !entry.checked && 'unchecked',
    before !== null && after !== before && `tests ${before}→${after}`,
    entry.merged && `merged ${listed(entry.merged, 2)}`,
    entry.commit.slice(0, 7),
  ]);
}

function planSummary({ added, changed, removed }: Entry<'planned' | 'replanned'>): string {
  const parts = Object.entries({ added, changed, removed }).map(
    ([verb, { length }]) => length > 0 && `${length} ${verb}`,
  );
  return joined(', ', parts) || 'no task changed';
}
