// Runs a scenario, or the check of a finished task, confined like any check.

import { runCheck } from '../../checks/run-check.ts';
import { checkFromCommand } from '../../config/schema.ts';
import { gist } from '../../formats/wording.ts';
import type { CommandResult } from '../../journal/evidence.ts';
import type { Check } from '../../kernel/check.ts';
import type { Environment } from '../../system/command.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { CANNOT_RUN } from '../scenario/endings.ts';
import { keepPictures, withScenarioEnvironment } from './environment.ts';

export const SCENARIO_TIMEOUT_MS = 10 * 60_000;

export type TimedResult = CommandResult & { durationMs: number };

export function runScenario(
  workspace: Workspace,
  scenario: { spec: string; command: string; timeoutMs?: number; keepsPictures: boolean },
  signal: AbortSignal,
): Promise<TimedResult> {
  const { spec, command, timeoutMs = SCENARIO_TIMEOUT_MS, keepsPictures } = scenario;
  return withScenarioEnvironment(workspace, spec, async (variables, output) => {
    const env = { ...workspace.env('exam'), ...variables };
    const { exitCode, ...result } = await runOnce(
      workspace,
      { ...checkFromCommand(command), timeoutMs },
      env,
      'scenario',
      signal,
    );
    const why = gist(result.output.trim().split('\n').at(-1) || 'It cannot be run on this machine.', 300);
    const pictures = keepsPictures ? keepPictures(workspace, [output]) : [];
    return { ...result, pictures, ...(exitCode === CANNOT_RUN && { status: 'skipped', summary: why }) };
  });
}

export async function runTaskCheck(
  workspace: Workspace,
  check: Check,
  env: Environment,
  signal: AbortSignal,
): Promise<CommandResult> {
  const { exitCode: _, ...result } = await runOnce(workspace, check, env, 'check', signal);
  return result;
}

async function runOnce(
  workspace: Workspace,
  check: Check,
  env: Environment,
  logName: string,
  signal: AbortSignal,
): Promise<TimedResult & { exitCode: number | null }> {
  const { root: cwd, redact } = workspace.setup;
  const wrap = (await workspace.confiner()) ?? ((command) => command);
  const log = workspace.logFile(logName);
  const run = await runCheck(check, { cwd, env, logFile: log, redact, signal, wrap, readTests: false });
  const { summary, excerpt: output, exitCode, durationMs } = run;
  return { status: run.passed ? 'passed' : 'failed', summary, output, log, pictures: [], exitCode, durationMs };
}
