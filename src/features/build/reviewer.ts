import type { SpecReader } from '../../config/specs.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { gist } from '../../formats/wording.ts';
import type { Change, Finding } from '../../kernel/check.ts';
import type { EnginePool } from '../../kernel/engine-pool.ts';
import type { Journal } from '../../kernel/events.ts';
import { failure, type Obstructed } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import type { Gate } from '../../landing/landing.ts';
import type { NamedTask } from '../../plan/parse.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { type Dispute, disputeBrief } from './dispute.ts';
import { type Account, type BuiltTask, finalReviewBrief, taskReviewBrief } from './review-brief.ts';
import { readVerdict, type Verdict } from './verdict.ts';

const DIFF_CHARS = 120_000;
const MOST_FINAL_TASKS = 10;
const MOST_ASKS = 2;

interface ReviewPorts {
  mode: 'auto' | 'always' | 'final' | 'never';
  ask: EnginePool['ask'];
  journal: Journal;
  workspace: Pick<Checkout, 'base' | 'diff' | 'artifacts'>;
  readSpec: SpecReader;
  findTampering(change: Change): Promise<Finding[]>;
}

interface Ruling {
  verdict: 'withdrawn' | 'stands' | 'ask';
  reason: string;
  commands: string[];
}

/** A fresh, read-only agent whose verdict decides on work that the checks alone cannot vouch for. */
export class Reviewer {
  readonly #ports: ReviewPorts;

  constructor(ports: ReviewPorts) {
    this.#ports = ports;
  }

  gateFor(task: NamedTask, account: Account, challenge: { findings: readonly Finding[] }): Gate {
    const { mode, journal, workspace, readSpec } = this.#ports;
    // When a hook reformats the work it comes here again. It is not reviewed again unless the findings differ.
    let passed: string | null = null;
    return async (change, signal) => {
      const tampering = await this.#tamperingIn(change);
      const artifacts = workspace.artifacts.findings;
      const findings = [...artifacts, ...tampering, ...challenge.findings];
      if (JSON.stringify(findings) === passed) return null;
      if (findings.length > 0) journal.record({ type: 'findings', taskId: task.id, findings });
      if (mode === 'always' || (findings.length > 0 && mode !== 'never')) {
        const first = tampering.map(({ path }) => path).filter(Boolean);
        const diff = await workspace.diff(workspace.base, change.tree, { first, maxChars: DIFF_CHARS });
        const brief = taskReviewBrief({
          task,
          account,
          tampering,
          artifacts,
          hollow: challenge.findings,
          diff,
          readSpec,
          judgeCriteria: mode === 'always',
        });
        const verdict = await this.#ask(brief, task.id, signal);
        if ('kind' in verdict) return verdict;
        if (!verdict.accepted)
          return failure(`not accepted in review: ${gist(verdict.reason, 200)}`, verdict.reason, 'review');
      }
      passed = JSON.stringify(findings);
      return null;
    };
  }

  /** What a reading of everything since `from` finds, as tasks. */
  async reviewRun(from: string, tasks: readonly BuiltTask[], signal: AbortSignal): Promise<Verdict['tasks'] | Stop> {
    const { mode, workspace } = this.#ports;
    if (mode !== 'final' || tasks.length === 0) return [];
    const diff = await workspace.diff(from, workspace.base, { first: [], maxChars: DIFF_CHARS });
    const verdict = await this.#ask(finalReviewBrief({ tasks, diff }), null, signal);
    if ('kind' in verdict) {
      if (verdict.kind === 'stop') return verdict;
      return stop(
        'needs-person',
        `The run had no final review: ${verdict.text}.`,
        'Read its work with: vralphy review',
      );
    }
    if (verdict.accepted || verdict.tasks.length > 0) return verdict.tasks.slice(0, MOST_FINAL_TASKS);
    return [{ title: `Fix what the final review found: ${gist(verdict.reason, 80)}`, note: verdict.reason }];
  }

  /** `commands` are those to withdraw. With reviews turned off, the user decides. */
  async judgeDispute(dispute: Dispute, signal: AbortSignal): Promise<Ruling | Obstructed | Stop> {
    const { mode, journal, readSpec } = this.#ports;
    const { id: taskId, checks, disputes } = dispute.task;
    const verdict: Verdict | Obstructed | Stop =
      mode === 'never'
        ? { accepted: false, asks: true, tasks: [], reason: `Is the builder right? ${disputes.join(' ')}` }
        : await this.#verdictOn(disputeBrief(dispute, readSpec), taskId, signal, { mayAsk: true });
    if ('kind' in verdict) return verdict;
    const { reason } = verdict;
    const ruling = verdict.asks ? 'ask' : verdict.accepted ? 'withdrawn' : 'stands';
    const named = checks.filter((_, at) => verdict.withdraw?.includes(at + 1));
    journal.record({ type: 'disputed', taskId, verdict: ruling, reason });
    return { verdict: ruling, reason, commands: named.length > 0 ? named : checks };
  }

  async #tamperingIn(change: Change): Promise<Finding[]> {
    const changedNothing = change.files.every(({ path }) => path === LAYOUT.guide);
    return changedNothing
      ? [{ path: '', text: 'the task was ticked with no change at all' }]
      : this.#ports.findTampering(change);
  }

  async #ask(prompt: string, taskId: string | null, signal: AbortSignal): Promise<Verdict | Obstructed | Stop> {
    const verdict = await this.#verdictOn(prompt, taskId, signal);
    if ('kind' in verdict && verdict.kind === 'stop') return verdict;
    const { accepted, reason } = 'kind' in verdict ? { accepted: false, reason: verdict.text } : verdict;
    this.#ports.journal.record({ type: 'reviewed', taskId, accepted, reason });
    return verdict;
  }

  /** Building the task again would not fix a reviewer's silence, so the reviewer alone is asked again. */
  async #verdictOn(
    prompt: string,
    taskId: string | null,
    signal: AbortSignal,
    how = { mayAsk: false },
  ): Promise<Verdict | Obstructed | Stop> {
    for (let asks = 1; ; asks++) {
      const reply = await this.#ports.ask(
        { role: 'review', prompt, access: { kind: 'read' }, taskId: taskId ?? undefined },
        signal,
      );
      if (reply.kind === 'stop') return reply;
      const { failure: cause, text } = reply.result;
      const verdict = cause ? null : readVerdict(text, how);
      if (verdict) return verdict;
      if (asks === MOST_ASKS)
        return {
          kind: 'obstructed',
          text: `the reviewer gave no verdict${cause ? `: ${gist(cause.message, 200)}` : ''}`,
        };
    }
  }
}
