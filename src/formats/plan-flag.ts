import { quote } from 'shlex';

/** The commands that find another plan only if they are told of it. The others go by the run. */
const COMMAND =
  /(?<!same )\bvralphy (?:build|verify|tasks(?: (?:add|answer|drop|retry|settle|show))?)\b(?![ \w]* --plan )/g;

export function planFlagFor(plan: string): string {
  return `--plan ${quote(plan)}`;
}

/** Adds `--plan` to the commands in a piece of advice. Ids repeat between plans, so without it they could hit another task. */
export function forPlan(advice: string, plan: string | undefined): string {
  return plan === undefined ? advice : advice.replace(COMMAND, (command) => `${command} ${planFlagFor(plan)}`);
}
