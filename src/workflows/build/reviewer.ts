import { LAYOUT } from '../../documents/layout.ts';
import type { Task } from '../../documents/plan/parse.ts';
import { gist } from '../../documents/wording.ts';
import type { Finding } from '../../kernel/check.ts';
import type { Journal } from '../../kernel/events.ts';
import { type Change, failure, type Gate } from '../../kernel/ports.ts';
import type { Roster } from '../../kernel/roster.ts';
import type { Stop } from '../../kernel/stop.ts';
import type { Workspace } from '../../kernel/workspace.ts';
import type { SpecReader } from './brief.ts';
import { finalReviewBrief, taskReviewBrief } from './review-brief.ts';
import { readVerdict, type Verdict } from './verdict.ts';

const DIFF_CHARS = 120_000;
const MOST_FINAL_TASKS = 10;

export interface ReviewPorts {
  mode: 'auto' | 'always' | 'final' | 'never';
  ask: Roster['ask'];
  journal: Journal;
  workspace: Workspace;
  readSpec: SpecReader;
  findTampering(change: Change): Promise<Finding[]>;
}

/** A fresh, read-only agent whose verdict decides on work that the checks alone cannot vouch for. */
export class Reviewer {
  readonly #ports: ReviewPorts;

  constructor(ports: ReviewPorts) {
    this.#ports = ports;
  }

  gateFor(task: Task): Gate {
    const { mode, journal, workspace, readSpec } = this.#ports;
    // A hook that reformats the tree brings the same work past this gate twice.
    let passed: string | null = null;
    return async (change, signal) => {
      const findings = await this.#findingsIn(change);
      if (JSON.stringify(findings) === passed) return null;
      if (findings.length > 0) journal.record({ type: 'findings', taskId: change.taskId, findings });
      if (mode === 'always' || (findings.length > 0 && mode !== 'never')) {
        const first = findings.map(({ path }) => path).filter(Boolean);
        const diff = await workspace.diff(workspace.base, change.tree, { first, maxChars: DIFF_CHARS });
        const brief = taskReviewBrief({ task, findings, diff, readSpec, judgeCriteria: mode === 'always' });
        const verdict = await this.#ask(brief, change.taskId, signal);
        if ('kind' in verdict) return verdict;
        if (!verdict.accepted)
          return failure(`not accepted in review: ${gist(verdict.reason, 200)}`, verdict.reason, 'review');
      }
      passed = JSON.stringify(findings);
      return null;
    };
  }

  /** What a reading of everything since `from` finds, as tasks. */
  async reviewRun(from: string, tasks: readonly Task[], signal: AbortSignal): Promise<Verdict['tasks'] | Stop> {
    const { mode, workspace } = this.#ports;
    if (mode !== 'final' || tasks.length === 0) return [];
    const diff = await workspace.diff(from, workspace.base, { first: [], maxChars: DIFF_CHARS });
    const verdict = await this.#ask(finalReviewBrief({ tasks, diff }), null, signal);
    if ('kind' in verdict) return verdict;
    if (verdict.accepted || verdict.isSilence || verdict.tasks.length > 0)
      return verdict.tasks.slice(0, MOST_FINAL_TASKS);
    return [{ title: `Mend what the final review found: ${gist(verdict.reason, 80)}`, note: verdict.reason }];
  }

  async #findingsIn(change: Change): Promise<Finding[]> {
    const changedNothing = change.files.every(({ path }) => path === LAYOUT.guide);
    return changedNothing
      ? [{ path: '', text: 'the task was ticked with no change at all' }]
      : this.#ports.findTampering(change);
  }

  async #ask(
    prompt: string,
    taskId: string | null,
    signal: AbortSignal,
  ): Promise<(Verdict & { isSilence: boolean }) | Stop> {
    const { ask, journal } = this.#ports;
    const reply = await ask({ role: 'review', prompt, access: { kind: 'read' }, taskId: taskId ?? undefined }, signal);
    if (reply.kind === 'stop') return reply;
    const { failure: engineFailure, text } = reply.result;
    const given = engineFailure ? null : readVerdict(text);
    const reason = `the reviewer gave no verdict${engineFailure ? `: ${engineFailure.message}` : ''}`;
    const verdict = given ?? { accepted: false, reason, tasks: [] };
    journal.record({ type: 'reviewed', taskId, accepted: verdict.accepted, reason: verdict.reason });
    return { ...verdict, isSilence: given === null };
  }
}
