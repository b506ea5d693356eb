import { counted, gist } from '../../formats/wording.ts';
import type { AgentRequest, AgentResult } from '../../kernel/agent.ts';
import { note, warn } from '../../kernel/events.ts';
import { failure, type Outcome, type Step, type Workflow } from '../../kernel/ports.ts';
import { OUT_OF_ATTEMPTS, type Stop, stop } from '../../kernel/stop.ts';
import { diffPlans } from '../../plan/diff.ts';
import { highestId } from '../../plan/edit.ts';
import { mergePlannerEdits } from '../../plan/merge.ts';
import { type Plan, parsePlan } from '../../plan/parse.ts';
import type { PlanFile } from '../../plan/plan-file.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { type Problem, planProblems } from '../../plan/validate.ts';
import { redactAdded } from '../../system/secrets.ts';
import type { Checkout } from '../../workspace/checkout.ts';

export interface PlanningPorts {
  passes: number;
  /** The file that the planner edits: the plan, or a draft of it. */
  draft: PlanFile;

  request(pass: { number: number; problems: readonly Problem[] }): Promise<AgentRequest>;
  /** Warns of any other file that changed, and restores any of the user's files that vanished. */
  reportOtherChanges(): Promise<void>;
}

function invalidDraft(plan: Plan, isLanded: (id: string) => boolean): { text: string; problems: Problem[] } | null {
  const problems = planProblems(plan, isLanded);
  return problems.length > 0 ? { text: plan.text, problems } : null;
}

/** Has the planner make passes over the plan, until a pass changes nothing. */
export class PlanWorkflow implements Workflow {
  readonly #checkout: Checkout;
  readonly #ports: PlanningPorts;
  #plan: Plan;
  /** The plan file as it was last read or written here. */
  #textOnDisk: string;
  /** Text that does not parse, which the next pass is asked to fix. */
  #invalid: { text: string; problems: Problem[] } | null;
  #passes = 0;
  #goodPasses = 0;
  #lastFailure = '';
  #isUnchanged = false;

  constructor(checkout: Checkout, plan: Plan, ports: PlanningPorts) {
    this.#checkout = checkout;
    this.#plan = plan;
    this.#ports = ports;
    this.#textOnDisk = plan.text;
    this.#invalid = invalidDraft(plan, checkout.ids.isLanded);
  }

  /** A pass has read the specs and finished. */
  get hasPlanned(): boolean {
    return this.#goodPasses > 0;
  }

  async next(): Promise<Step | Stop> {
    if (this.#isUnchanged) return this.#ready('finished');
    return {
      kind: 'step',

      begin: () => this.#begin(),
      judge: async (result) => this.#judge(result),
      settle: (outcome) => this.#settle(outcome),
    };
  }

  /** The run's ending, given why its loop stopped. */
  conclude(last: Stop): Stop {
    if (last !== OUT_OF_ATTEMPTS) return last;
    const invalid = this.#invalid;
    if (!invalid) {
      if (this.#goodPasses > 0) return this.#ready('count');
      return stop('engine-failed', `No pass finished: ${this.#lastFailure}`, 'Run vralphy plan again.');
    }
    const kept = `The planner's last text does not parse, and is kept at ${this.#ports.draft.keepProposal(invalid.text)}`;
    if (this.#goodPasses === 0) return stop('bad-plan', `The plan is as it was. ${kept}`, 'Run vralphy plan again.');
    warn(this.#checkout.journal, kept);
    return this.#ready('count');
  }

  #ready(reason: 'finished' | 'count'): Stop {
    const { open } = countTasks(this.#plan);
    if (open === 0) return stop(reason, 'The plan has no open task.');
    return stop(
      reason,
      `The plan has ${counted(open, 'open task')}.`,
      'Look it over with vralphy tasks, then run: vralphy build',
    );
  }

  async #begin(): Promise<AgentRequest> {
    const { checkpoint, journal, run } = this.#checkout;
    const { draft, passes } = this.#ports;
    this.#readUserEdits();
    const number = this.#passes + 1;
    const request = await this.#ports.request({ number, problems: this.#invalid?.problems ?? [] });
    checkpoint.beginAttempt({ runId: run.id, plan: this.#plan.text, build: null });
    draft.write(this.#invalid?.text ?? this.#plan.text);
    journal.record({ type: 'attempt-started', task: null, attempt: number, of: passes });
    return request;
  }

  /** Between passes, as in a pause or a wait for a limit, only the user can have edited the plan. */
  #readUserEdits(): void {
    const { checkpoint, ids } = this.#checkout;
    const text = this.#checkout.planFile().read();
    if (text === null || text === this.#textOnDisk) return;
    this.#plan = parsePlan(text, this.#plan.path);
    this.#invalid = invalidDraft(this.#plan, ids.isLanded);
    checkpoint.reserveIdsUpTo(highestId(this.#plan));
  }

  #proposal(): string | null {
    const text = this.#ports.draft.read();
    return text && redactAdded(this.#checkout.setup.redact, this.#plan.text, text);
  }

  #judge(result: AgentResult): Outcome {
    if (result.failure) return failure(gist(result.failure.message, 200));
    const { checkpoint, journal } = this.#checkout;
    const proposal = this.#proposal();
    const ids = { highestUsed: checkpoint.data.highestId, isLanded: this.#checkout.ids.isLanded };
    const { plan, putBack, problems } = mergePlannerEdits(this.#plan, proposal, ids);
    const [problem] = problems;
    if (problem) {
      this.#invalid = { text: proposal ?? this.#plan.text, problems };
      return failure(`line ${problem.line}: ${problem.message}`);
    }
    for (const text of putBack) warn(journal, text);
    if (plan.text === this.#plan.text && result.denied.length > 0) {
      note(journal, `The planner was refused: ${gist(result.denied.join('; '), 300)}`);
    }

    const { added, changed, removed, newChecks } = diffPlans(this.#plan, plan);
    const pass = this.#passes + 1;
    journal.record({ type: 'planned', pass, added, changed, removed, checks: newChecks });
    journal.record({ type: 'progress', tasks: countTasks(plan) });
    checkpoint.reserveIdsUpTo(highestId(plan));
    this.#isUnchanged = plan.text === this.#plan.text;
    this.#plan = plan;
    this.#invalid = null;
    this.#goodPasses++;
    return { kind: 'no-commit' };
  }

  async #settle(outcome: Outcome): Promise<void> {
    const { checkpoint, journal } = this.#checkout;
    const { draft, passes } = this.#ports;
    if (outcome.kind !== 'unfinished') this.#passes++;
    if (outcome.kind === 'failed') {
      this.#lastFailure = outcome.summary;
      journal.record({ type: 'rejected', task: null, attempt: this.#passes, of: passes, reason: outcome.summary });
    }
    const left = this.#proposal();
    if (outcome.kind !== 'no-commit' && left !== null && left !== this.#plan.text && left !== this.#invalid?.text) {
      note(journal, `The pass did not finish. Its text is kept at ${draft.keepProposal(left)}`);
    }
    this.#checkout.planFile().write(this.#plan.text);
    this.#textOnDisk = this.#plan.text;
    checkpoint.endAttempt();
    await this.#ports.reportOtherChanges();
  }
}
