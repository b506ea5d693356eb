import { resolve } from 'node:path';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { UserError } from '../../errors.ts';
import { type JobWithoutPlan, withExtraChecks } from '../../run/without-plan.ts';
import { type HatEngines, isFromCommandLine, resolveHatEngines } from './engines.ts';
import { type HatsSources, type LoadedHats, requireHats } from './load.ts';
import { type SavedHats, savedHats } from './saved.ts';

export interface HatsRequest extends HatsSources {
  /** The objective, in place of the one that the files give. */
  prompt?: string;
  maxTurns?: number;
  /** Commands, besides the configured checks. */
  checks?: readonly string[];
  /** Go on from where the last run with these hats ended. */
  continues?: boolean;
}

export interface HatsJob extends LoadedHats, HatEngines, JobWithoutPlan {
  objective: string;
  /** With --continue, the state of the run to go on from. */
  earlier: SavedHats | undefined;
}

/** Reads and validates all that a run needs, so that a mistake is refused before anything is written or spent. */
export async function prepareHatsJob(session: Session, request: HatsRequest): Promise<{ setup: Setup; job: HatsJob }> {
  const loaded = requireHats(request, session);
  const { collection, subject } = loaded;
  for (const warning of loaded.warnings) session.view.say('warning', warning);
  const checks = [...collection.gates, ...(request.checks ?? []).map((command) => ({ command }))];
  const setup = withBudgetOf(loaded, withExtraChecks(loadSetup(session), checks));
  const earlier = request.continues ? savedHats(setup, subject) : undefined;
  const objective = request.prompt ?? earlier?.objective ?? objectiveOf(loaded, setup);
  if (!objective.trim()) throw new UserError('The prompt is empty.', 'Say what the hats are to do, with --prompt.');
  const job: HatsJob = {
    ...loaded,
    ...(await resolveHatEngines(loaded, setup)),
    objective,
    earlier,
    workflow: 'hats',
    attempts: request.maxTurns ?? (collection.maxTurns || null),
    maxMs: isFromCommandLine(setup, 'until') ? undefined : collection.maxSeconds * 1000,
  };
  return { setup, job };
}

/** The budget in the hats' files applies unless the command line gives one. */
function withBudgetOf({ collection: { maxUsd }, placeOf }: LoadedHats, setup: Setup): Setup {
  if (maxUsd === null || isFromCommandLine(setup, 'budget')) return setup;
  const origins = { ...setup.config.origins, budget: placeOf(['event_loop', 'max_cost_usd']) };
  return { ...setup, settings: { ...setup.settings, budget: maxUsd }, config: { ...setup.config, origins } };
}

function objectiveOf({ collection: { prompt, promptFile } }: LoadedHats, { cwd }: Setup): string {
  const text = prompt ?? readUserText(resolve(cwd, promptFile), promptFile);
  if (text !== null) return text;
  throw new UserError(
    `The hats have no objective: there is no ${promptFile}.`,
    'Write that file, or pass --prompt "...".',
  );
}
