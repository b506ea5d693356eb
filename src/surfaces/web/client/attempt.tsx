import { useState } from 'preact/hooks';
import { attemptName, dotted, duration, moment, spending } from '../../../formats/phrasing.ts';
import type { Attempt, Program } from '../../../journal/history.ts';
import { type Tone } from '../../../journal/status.ts';
import type { RunState } from '../../../kernel/state.ts';
import { Diff } from './diff.tsx';
import { Log } from './log.tsx';
import { Tag } from './parts.tsx';

/** Such as `Attempt 2`, `Pass 2` or `Iteration 2`. */
export function attemptTitle(task: Attempt['task'], number: number, state: RunState): string {
  return attemptName({ task, attempt: number }, state).replace(/^./, (first) => first.toUpperCase());
}

export function verdictOn(
  { outcome, headline, endedAt }: Attempt,
  isLive: boolean,
): { label: string; tone: Tone; text?: string } {
  if (isLive && endedAt === null) return { label: 'in progress', tone: 'busy' };
  const verdict = headline ?? { label: 'unfinished', tone: 'quiet' };
  if (outcome?.type !== 'landed') return verdict;
  // The headline has the time and cost of all the task's attempts, which would mislead beside a single one.
  const { checked, commit, added, removed } = outcome;
  return { ...verdict, text: `Landed${checked ? '' : ' unchecked'} as ${commit.slice(0, 7)}, +${added} −${removed}.` };
}

/** One attempt's verdict, and its evidence: each transcript, each check's output, and the diff. */
export function AttemptView({ run, attempt, isLive }: { run: string; attempt: Attempt; isLive: boolean }) {
  const { outcome, parked, programs, findings, review, spent, startedAt } = attempt;
  const { label, tone, text } = verdictOn(attempt, isLive);
  const diff = outcome?.type === 'landed' ? outcome.seq : parked?.ref ? parked.seq : undefined;
  const failed = programs.findLast((program) => toneOf(program) === 'bad');
  const [chosen, choose] = useState(outcome?.type === 'landed' ? diff : failed?.start.seq);
  const seq = chosen ?? (programs.find(({ start }) => start.type === 'agent-started') ?? programs[0])?.start.seq;
  const program = programs.find(({ start }) => start.seq === seq);
  const tab = (to: number, name: string, dot?: Tone) => (
    <button key={to} type="button" title={name} aria-pressed={to === seq} onClick={() => choose(to)}>
      {dot && <i class={`dot ${dot}`} />}
      {name}
    </button>
  );
  return (
    <>
      <div class="verdict">
        <p>
          <Tag tone={tone}>{label}</Tag> {text}
          <small>{dotted(moment(startedAt), outcome && duration(outcome.at - startedAt), spending(spent))}</small>
        </p>
        {findings.length > 0 && (
          <p class="said">{findings.map(({ path, text }) => `Flagged: ${dotted(path, text)}`).join('\n')}</p>
        )}
        {review && <p class="said">{`The reviewer ${review.accepted ? 'accepted' : 'refused'} it: ${review.said}`}</p>}
      </div>
      <div class="tabs" role="group" aria-label="Evidence">
        {programs.map((one) => tab(one.start.seq, nameOf(one), toneOf(one)))}
        {diff && tab(diff, 'Diff')}
      </div>
      {program && <Log key={seq} run={run} seq={program.start.seq} hasEnded={program.endedAt !== null || !isLive} />}
      {diff && diff === seq && <Diff run={run} seq={diff} />}
    </>
  );
}

function nameOf({ start, end }: Program): string {
  if (start.type === 'agent-started') return `Transcript: ${start.role} by ${start.agent}`;
  if (start.type === 'hook-started') return `Hook: ${start.name}`;
  if (end?.type === 'tried-before') return `${end.failed ? 'Failed' : 'Passed'} before the work: ${start.name}`;
  return `Check${end?.type === 'check-finished' ? ` ${end.status}` : ''}: ${start.name}`;
}

/** A transcript has a colour only if its engine failed. */
function toneOf({ start, end, endedAt }: Program): Tone | undefined {
  if (start.type === 'agent-started') return end?.type === 'agent-finished' && end.failure ? 'bad' : undefined;
  if (endedAt === null) return 'busy';
  if (end?.type === 'hook-finished') return end.failure ? 'bad' : 'good';
  if (end?.type !== 'check-finished') return 'quiet';
  return end.status === 'failed' ? 'bad' : end.status === 'flaky' ? 'warn' : 'good';
}
