import { useState } from 'preact/hooks';
import { dotted, duration, moment, spending } from '../../../formats/phrasing.ts';
import type { Attempt, Program } from './chronicle.ts';
import { Diff } from './diff.tsx';
import { Log } from './log.tsx';
import { Tag, type Tone } from './parts.tsx';

export function verdictOn({ outcome }: Attempt, isOn: boolean): { label: string; tone: Tone; text?: string } {
  if (isOn && !outcome) return { label: 'in hand', tone: 'busy' };
  const verdict = outcome?.headline ?? { label: 'unfinished', tone: 'quiet' };
  if (outcome?.type !== 'landed') return verdict;
  // The headline's time and cost are those of all the task's attempts.
  return {
    ...verdict,
    text: `Landed${outcome.checked ? '' : ' unchecked'} as ${outcome.commit.slice(0, 7)}, +${outcome.added} −${outcome.removed}.`,
  };
}

/** One attempt's verdict, and its evidence: each transcript, each check's output, and the diff. */
export function AttemptView({ run, attempt, isOn }: { run: string; attempt: Attempt; isOn: boolean }) {
  const { outcome, programs, remarks, spent, from } = attempt;
  const { label, tone, text } = verdictOn(attempt, isOn);
  const diff = outcome?.type === 'landed' || (outcome?.type === 'parked' && outcome.ref) ? outcome.seq : undefined;
  const failed = programs.findLast((program) => toneOf(program) === 'bad');
  const [chosen, choose] = useState(outcome?.type === 'landed' ? diff : failed?.seq);
  const seq = chosen ?? (programs.find(({ kind }) => kind === 'agent') ?? programs[0])?.seq;
  const program = programs.find((one) => one.seq === seq);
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
          <small>{dotted(moment(from), outcome && duration(outcome.at - from), spending(spent))}</small>
        </p>
        {remarks.map((remark) => (
          <p key={remark.seq} class="said">
            {remark.type === 'reviewed'
              ? `The reviewer ${remark.accepted ? 'accepted' : 'refused'} it: ${remark.reason}`
              : remark.findings.map(({ path, text }) => `Flagged: ${dotted(path, text)}`).join('\n')}
          </p>
        ))}
      </div>
      <div class="tabs" role="group" aria-label="Evidence">
        {programs.map((one) =>
          tab(one.seq, nameOf(one), one.kind === 'agent' && !one.ending ? undefined : toneOf(one)),
        )}
        {diff && tab(diff, 'Diff')}
      </div>
      {program && <Log key={seq} run={run} seq={program.seq} hasEnded={program.ending !== null || !isOn} />}
      {diff && diff === seq && <Diff run={run} seq={diff} />}
    </>
  );
}

function nameOf({ kind, name, ending }: Program): string {
  if (kind === 'agent') return `Transcript: ${name}`;
  if (ending?.type === 'tried-before') return `${ending.failed ? 'Failed' : 'Passed'} before the work: ${name}`;
  const status = ending?.type === 'check-finished' ? ` ${ending.status}` : '';
  return `${kind === 'check' ? 'Check' : 'Hook'}${status}: ${name}`;
}

function toneOf({ kind, ending }: Program): Tone | undefined {
  if (!ending) return 'busy';
  if (ending.type === 'tried-before') return 'quiet';
  if (ending.type === 'check-finished')
    return ending.status === 'failed' ? 'bad' : ending.status === 'flaky' ? 'warn' : 'good';
  return ending.failure ? 'bad' : kind === 'hook' ? 'good' : undefined;
}
