import { duration, spending, timestamp } from '../../formats/phrasing.ts';
import { counted, paragraphs } from '../../formats/wording.ts';
import { type KeptRun, presentOf } from '../../journal/find-runs.ts';
import { type Attempt, historyOf } from '../../journal/history.ts';
import { readJournal } from '../../journal/reader.ts';
import { runStatus } from '../../journal/status.ts';
import type { CommitRef, Entry } from '../../kernel/events.ts';
import { Ink, section } from './markdown-writer.ts';
import type { Report, Share } from './model.ts';

interface Iteration extends Share, Pick<Entry<'iterated'>, 'iteration' | 'role' | 'failure' | 'commits'> {
  said: string;
  log: string | null;
}

/** The report of a run that has no plan. */
interface IterationsReport {
  version: 1;
  run: { subject: string } & Pick<
    Report['run'],
    'id' | 'state' | 'stop' | 'message' | 'advice' | 'needsPerson' | 'startedAt' | 'folder'
  >;
  verdict: string;
  iterations: Iteration[];
  commits: CommitRef[];
  warnings: string[];
}

export function iterationsReport(run: KeptRun): IterationsReport {
  const present = presentOf(run);
  const { state, attempts, commits, warnings } = historyOf(readJournal(run.journal));
  const { phase, message, advice, needsPerson, verdict } = runStatus(state, present);
  return {
    version: 1,
    run: {
      id: run.id,
      state: phase,
      stop: state.stop,
      message,
      advice,
      needsPerson,
      subject: state.header?.free?.subject ?? '',
      startedAt: timestamp(state.startedAt),
      folder: run.path,
    },
    verdict,
    iterations: attempts.flatMap((attempt) => iterationOf(attempt) ?? []),
    commits,
    warnings: [...warnings],
  };
}

/** `null` for an iteration that did not finish. */
function iterationOf(attempt: Attempt): Iteration | null {
  const { outcome, startedAt, spent } = attempt;
  if (outcome?.type !== 'iterated') return null;
  const { iteration, role, failure, commits, at } = outcome;
  const call = attempt.programs.findLast(({ start }) => start.type === 'agent-started');
  const said = (call?.end?.type === 'agent-finished' && call.end.said) || '';
  return { iteration, role, failure, ms: at - startedAt, spent, commits, said, log: call?.start.log ?? null };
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
    section('Next', run.advice.length > 0 && ink.text(run.advice.join(' '), 1000)),
    `Logs: ${ink.code(run.folder)}`,
  );
}
