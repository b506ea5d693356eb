import { duration, spending, timestamp } from '../../formats/phrasing.ts';
import { counted, paragraphs } from '../../formats/wording.ts';
import { currentFactsOf, type StoredRun } from '../../journal/find-runs.ts';
import { type Attempt, historyOf } from '../../journal/history.ts';
import { readJournal } from '../../journal/reader.ts';
import { runStatus } from '../../journal/status.ts';
import type { CommitRef, Entry } from '../../kernel/events.ts';
import { MarkdownWriter, section } from './markdown-writer.ts';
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

export function iterationsReport(run: StoredRun): IterationsReport {
  const current = currentFactsOf(run);
  const { state, attempts, commits, warnings } = historyOf(readJournal(run.journal));
  const { phase, message, advice, needsPerson, verdict } = runStatus(state, current);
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
  const md = new MarkdownWriter(null, rows);
  const earlier = iterations.length - rows;
  const table = md.table(iterations.slice(-rows), {
    '#': ({ iteration }) => `${iteration}`,
    Hat: ({ role }) => role !== 'run' && md.text(role),
    Outcome: ({ failure }) => (failure === null ? 'ok' : `**failed:** ${md.text(failure, 160)}`),
    Time: ({ ms }) => duration(ms),
    Cost: ({ spent }) => spent.usd + spent.tokens > 0 && spending(spent),
    Commits: (one) => one.commits.map(({ id }) => id.slice(0, 7)).join(' '),
    'The agent said': ({ said }) => md.text(said, 160),
    Log: ({ log }) => md.logLink(log),
  });
  return paragraphs(
    `# Run of ${md.text(run.subject)}`,
    `**${md.text(verdict, 400)}**`,
    section(
      'Warnings',
      md.list(warnings, (text) => [md.text(text)]),
    ),
    section('Iterations', earlier > 0 && `${counted(earlier, 'earlier one')} left out; --json has all.`, table),
    section(
      'Commits',
      md.list(commits, ({ id, subject }) => [`${md.code(id.slice(0, 7))} ${md.text(subject)}`]),
    ),
    section('Next', run.advice.length > 0 && md.text(run.advice.join(' '), 1000)),
    `Logs: ${md.code(run.folder)}`,
  );
}
