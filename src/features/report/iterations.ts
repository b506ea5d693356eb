import { duration, spending, timestamp } from '../../formats/phrasing.ts';
import { counted, paragraphs } from '../../formats/wording.ts';
import { isLive, phaseOf } from '../../journal/find-runs.ts';
import { readJournal } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { verdictOf } from '../../journal/status.ts';
import type { CommitRef, Entry, JournalEntry } from '../../kernel/events.ts';
import { INITIAL_STATE, reduce, workOf } from '../../kernel/state.ts';
import type { Stop } from '../../kernel/stop.ts';
import { Ink, section } from './markdown-writer.ts';
import type { Share } from './model.ts';

interface Iteration extends Share, Pick<Entry<'iterated'>, 'iteration' | 'role' | 'failure' | 'commits'> {
  said: string;
  log: string | null;
}

/** The report of a run that has no plan. */
interface IterationsReport {
  version: 1;
  run: { id: string; state: string; stop: Stop | null; subject: string; startedAt: string; folder: string };
  verdict: string;
  iterations: Iteration[];
  commits: CommitRef[];
  warnings: string[];
}

export function iterationsReport(run: RunFolder): IterationsReport {
  const live = isLive(run);
  const entries = readJournal(run.journal);
  const iterations: Iteration[] = [];
  const calls = new Map<JournalEntry['worker'], Pick<Iteration, 'said' | 'log'>>();
  let state = INITIAL_STATE;
  for (const entry of entries) {
    state = reduce(state, entry);
    const call = calls.get(entry.worker) ?? { said: '', log: null };
    if (entry.type === 'agent-started') calls.set(entry.worker, { said: '', log: entry.log });
    if (entry.type === 'agent-finished') call.said = entry.said ?? '';
    if (entry.type !== 'iterated') continue;
    const { iteration, role, failure, commits, at } = entry;
    const { startedAt = at, spent = INITIAL_STATE.spent } = workOf(state, entry) ?? {};
    iterations.push({ iteration, role, failure, ms: at - startedAt, spent, commits, ...call });
  }
  const { stop, header, startedAt } = state;
  const warnings = entries.flatMap((entry) => (entry.type === 'notice' && entry.level === 'warning' ? entry.text : []));
  return {
    version: 1,
    run: {
      id: run.id,
      state: phaseOf(state, live),
      stop,
      subject: header?.free?.subject ?? '',
      startedAt: timestamp(startedAt),
      folder: run.path,
    },
    verdict: verdictOf(state, live),
    iterations,
    commits: entries.flatMap((entry) =>
      entry.type === 'iterated' ? entry.commits : entry.type === 'committed' ? entry.commit : [],
    ),
    warnings: [...new Set(warnings)],
  };
}

export function iterationsMarkdown(
  { run, verdict, iterations, commits, warnings }: IterationsReport,
  rows = 200,
): string {
  const ink = new Ink(null, rows);
  const earlier = iterations.length - rows;
  const table = ink.table(iterations.slice(-rows), {
    '#': ({ iteration }) => `${iteration}`,
    Hat: ({ role }) => role !== 'run' && ink.text(role),
    Outcome: ({ failure }) => (failure === null ? 'ok' : `**failed:** ${ink.text(failure, 160)}`),
    Time: ({ ms }) => duration(ms),
    Cost: ({ spent }) => spent.usd + spent.tokens > 0 && spending(spent),
    Commits: (one) => one.commits.map(({ id }) => id.slice(0, 7)).join(' '),
    'The agent said': ({ said }) => ink.text(said, 160),
    Log: ({ log }) => ink.logLink(log),
  });
  return paragraphs(
    `# Run of ${ink.text(run.subject)}`,
    `**${ink.text(verdict, 400)}**`,
    section(
      'Warnings',
      ink.list(warnings, (text) => [ink.text(text)]),
    ),
    section('Iterations', earlier > 0 && `${counted(earlier, 'earlier one')} left out; --json has all.`, table),
    section(
      'Commits',
      ink.list(commits, ({ id, subject }) => [`${ink.code(id.slice(0, 7))} ${ink.text(subject)}`]),
    ),
    `Logs: ${ink.code(run.folder)}`,
  );
}
