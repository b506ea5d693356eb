import type { CwdAndEnv } from '../../config/session.ts';
import { dayAndTime, duration, spending, timestamp } from '../../formats/phrasing.ts';
import { counted, paragraphs } from '../../formats/wording.ts';
import { allRuns, currentFactsOf } from '../../journal/find-runs.ts';
import { historyOf } from '../../journal/history.ts';
import { readJournal } from '../../journal/reader.ts';
import { runStatus } from '../../journal/status.ts';
import { costOf, INITIAL_STATE, type Spending, together } from '../../kernel/state.ts';
import { recurrences } from './markdown.ts';
import { MarkdownWriter, section } from './markdown-writer.ts';
import type { Recurrence } from './model.ts';
import { recurringIn } from './recurring.ts';
import { hasReport } from './report.ts';
import { type TaskHistory, taskHistories } from './task-history.ts';

/** A summary of all the runs that are kept. It reads only their journals, and not git. */
export interface Overview {
  /** Newest first. */
  runs: { id: string; startedAt: string; verdict: string }[];
  agents: AgentRecord[];
  /** Its tasks are named `<run>/<task>`. */
  recurring: Recurrence[];
}

/** The time and cost of tasks that never landed are shared out among those that did. */
interface AgentRecord {
  agent: string;
  finished: number;
  failed: number;
  /** The share of finished and failed tasks that landed at the first attempt, from 0 to 1. */
  firstAttemptRate: number | null;
  msPerFinished: number | null;
  usdPerFinished: number | null;
  spent: Spending;
}

export function readOverview(session: CwdAndEnv): Overview {
  const runs = allRuns(session)
    .filter(hasReport)
    .map((run) => ({ id: run.id, current: currentFactsOf(run), history: historyOf(readJournal(run.journal)) }));
  const tasks = runs.flatMap(({ id, history }) =>
    taskHistories(history).map((task) => ({ ...task, id: `${id}/${task.id}` })),
  );
  const agents = [...new Set(tasks.flatMap(({ agent }) => agent ?? []))].sort();
  return {
    runs: runs.toReversed().map(({ id, current, history: { state } }) => ({
      id,
      startedAt: timestamp(state.startedAt),
      verdict: runStatus(state, current).verdict,
    })),
    agents: agents.map((agent) => recordOf(agent, tasks)),
    recurring: recurringIn(tasks),
  };
}

export function overviewMarkdown({ runs, agents, recurring }: Overview): string {
  if (runs.length === 0) return 'There has been no run here. Start one with: vralphy build\n';
  const md = new MarkdownWriter();
  const where = ({ tasks }: Recurrence) =>
    `${counted(tasks.length, 'task')} of ${counted(new Set(tasks.map((id) => id.split('/')[0])).size, 'run')}`;
  const byAgent = md.table(agents, {
    'Engine and model': ({ agent }) => md.text(agent),
    Finished: ({ finished }) => String(finished),
    Failed: ({ failed }) => String(failed),
    'At the first attempt': ({ firstAttemptRate: rate }) => rate !== null && `${Math.round(rate * 100)}%`,
    'Time for each': ({ msPerFinished }) => msPerFinished !== null && duration(msPerFinished),
    'Cost of each': ({ spent, finished }) =>
      finished > 0 && spending({ ...spent, usd: spent.usd / finished, tokens: spent.tokens / finished }),
  });
  const byRun = md.table(runs, {
    Run: ({ id }) => id,
    Started: ({ startedAt }) => dayAndTime(Date.parse(startedAt)),
    Verdict: ({ verdict }) => md.text(verdict, 600),
  });
  return `${paragraphs(
    `# ${counted(runs.length, 'run')}`,
    section('Finished tasks', byAgent, byAgent && 'Time and cost include the attempts and tasks that failed.'),
    section('Failures that keep coming back', recurrences(recurring, md, where)),
    section('Runs', byRun),
  )}\n`;
}

function recordOf(agent: string, all: readonly TaskHistory[]): AgentRecord {
  const tasks = all.filter((task) => task.agent === agent);
  const landed = tasks.filter((task) => task.landed);
  const finished = landed.length;
  const failed = tasks.filter(({ last }) => last.parked?.cause === 'failed').length;
  const spent = tasks.map((task) => task.spent).reduce(together, INITIAL_STATE.spent);
  const share = (total: number | null, among: number) => (total === null || among === 0 ? null : total / among);
  const ms = tasks.reduce((sum, task) => sum + task.ms, 0);
  return {
    agent,
    finished,
    failed,
    firstAttemptRate: share(landed.filter(({ attempts }) => attempts === 1).length, finished + failed),
    msPerFinished: share(ms, finished),
    usdPerFinished: share(costOf(spent), finished),
    spent,
  };
}
