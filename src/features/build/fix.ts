import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { detectChecks } from '../../checks/detect/index.ts';
import { planRecordFile } from '../../config/plan-record.ts';
import { readPlan } from '../../config/read-plan.ts';
import { checkFromCommand } from '../../config/schema.ts';
import type { BuildOptions, Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import type { Stop } from '../../kernel/stop.ts';
import { refuseAgent } from '../../run/inside-run.ts';
import { buildWith } from './build.ts';
import { FIX_TASK, planForFix } from './fix-plan.ts';
import { warningOnce } from './in-worktree.ts';

export interface FixOptions extends Pick<BuildOptions, 'branch' | 'pr'> {
  text: string;
  /** Commands that must pass, besides the project's checks. */
  checks?: readonly string[];
}

/** `vralphy fix`: a build of one task. Its plan is named for its text, so the same command goes on after a stop. */
export async function fix(session: Session, { text, checks = [], ...options }: FixOptions): Promise<Stop> {
  refuseAgent(session);
  const plan = `fix:${hash('sha256', text).slice(0, 6)}`;
  const loaded = loadSetup({ ...session, flags: { ...session.flags, plan }, view: warningOnce(session.view) });
  const firstText = planForFix(loaded.redact(text)).text;
  const setup = { ...withChecks(loaded, checks), planSource: { ...loaded.planSource, firstText } };
  // To ask again for a fix that has landed or was parked is to ask for a new try.
  const isOver = readPlan(setup)?.tasks.some(({ id, state }) => id === FIX_TASK && state !== 'open');
  const record = planRecordFile(setup);
  if (isOver && record && !setup.flags.dryRun) rmSync(record, { force: true });
  return buildWith(setup, { ...options, attempts: null });
}

/** A project with no configured check keeps the detected ones. */
function withChecks(setup: Setup, commands: readonly string[]): Setup {
  if (commands.length === 0) return setup;
  const { root, settings } = setup;
  const detected =
    settings.checks.length > 0 ? [] : detectChecks(root).filter((run) => !settings.skipChecks.includes(run));
  const checks = [...settings.checks, ...[...new Set([...detected, ...commands])].map(checkFromCommand)];
  return { ...setup, settings: { ...settings, checks } };
}
