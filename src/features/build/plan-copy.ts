import type { Plan } from '../../plan/parse.ts';
import type { PlanFile } from '../../plan/plan-file.ts';

/** A plan file, and the plan that it was last given. Whatever else turns up in it is a proposal. */
export class PlanCopy {
  readonly file: PlanFile;
  given: Plan;

  constructor(file: PlanFile, given: Plan) {
    this.file = file;
    this.given = given;
  }

  /** `text` differs from the plan's only by a tick that is to be verified. */
  give(plan: Plan, text: string = plan.text): void {
    this.given = plan;
    this.file.write(text);
  }
}
