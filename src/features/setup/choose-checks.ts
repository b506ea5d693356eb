import { detect } from '../../checks/detect/index.ts';
import { checksForMachine } from '../../checks/detect/this-machine.ts';
import { unrunTests } from '../../checks/detect/unrun-tests.ts';
import type { Setup } from '../../config/setup.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { atMost, gist, listed } from '../../formats/wording.ts';

const MOST_LEFT_OUT_SHOWN = 12;

export interface ChosenChecks {
  checks: string[];
  /** For the end of `init`. */
  summary: string;
  warnings: string[];
}

/** The checks for `init` to store. If the project has tests that none of them runs, it asks for the command. */
export async function chooseChecks({ root, env, settings, dialogue, config, flags }: Setup): Promise<ChosenChecks> {
  const configured = settings.checks.map(({ run }) => run);
  if (configured.length > 0) return { checks: configured, summary: mustPass(configured), warnings: [] };

  const { checks, missing } = checksForMachine(root, env);
  let unrun = unrunTests(root);
  if (unrun && !config.file && !flags.dryRun && (await dialogue?.confirm(`${unrun.message} Name it now?`, true))) {
    checks.push((await dialogue?.ask('The command that runs the tests:'))?.trim() ?? '');
    unrun = null;
  }
  const { leftOut, doubts } = detect(root);
  const none = unrun
    ? 'No checks were found.'
    : `No checks were found, so the plan will start by setting up tests.\nIf there are some, list them under "checks" in ${LAYOUT.config}.`;
  const rows = leftOut.map(({ run, why }) => `  ${gist(run, 70)}: ${gist(why, 120)}`);
  const shown = rows.length > 0 ? ['', 'Found, and not run:', ...atMost(MOST_LEFT_OUT_SHOWN, rows)] : [];
  return {
    checks,
    summary: [checks.length > 0 ? mustPass(checks) : none, ...shown].join('\n'),
    warnings: [
      unrun && `${unrun.message} ${unrun.fix}`,
      missing.length > 0 &&
        `Left out, as it is not installed: ${listed(missing)}. Once it is, add it to "checks" in ${LAYOUT.config}.`,
      ...doubts.map(({ run, why }) => `${run} may fail here, as ${why}. Try it with: vralphy doctor`),
    ].filter((text) => typeof text === 'string'),
  };
}

function mustPass(checks: readonly string[]): string {
  return `A task lands only when these pass: ${listed(checks, 20)}`;
}
