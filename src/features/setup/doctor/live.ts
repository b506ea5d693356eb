import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT, UserError } from '../../../errors.ts';
import { gist, joined, listed } from '../../../formats/wording.ts';
import type { AgentResult } from '../../../kernel/agent.ts';
import { agentOf } from '../../../run/agents/agent.ts';
import { resolveMainEngine } from '../../../run/agents/engines.ts';
import { createMeter } from '../../../run/limits.ts';
import { readIfPresent } from '../../../system/files.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, skipped } from './finding.ts';

const TIMEOUT_MS = 300_000;

/** Pays for one call, in which a builder edits a file and runs a command. The files are the proof, not its answer. */
export async function diagnoseLive({ setup, workspace, otherRun }: DoctorContext): Promise<Finding> {
  if (setup().flags.dryRun) return skipped('a dry run calls no engine');
  if (setup().repository && otherRun()) return skipped('a run is working here');
  const [resolved, place] = [await resolveMainEngine(setup()), await workspace()];
  // The model is never told this value, so only a command that ran can have written it.
  const token = randomUUID();
  const [edited, written] = ['edit', 'command'].map((kind) => `vralphy-doctor-${kind}-${place.run.id}.txt`) as [
    string,
    string,
  ];
  const prompt = [
    'This is a test of your tools. Read nothing, and do only these two things.',
    `1. With your tool for editing files, create ${edited} with the text: ok`,
    `2. Run this shell command: echo "$VRALPHY_DOCTOR_PROOF" > ${written}`,
    'Then answer with one word.',
  ].join('\n');
  const access = { kind: 'project', readOnly: place.readOnly } as const;
  const request = { role: 'build', prompt, access, extraEnv: { VRALPHY_DOCTOR_PROOF: token } };
  const textOf = (name: string) => readIfPresent(join(place.setup.root, name));
  try {
    const agent = agentOf(resolved, place, { timeoutMs: TIMEOUT_MS });
    const result = await agent.run(request, createMeter(setup(), null).limits, place.setup.signal);
    const { failure } = result;
    if (failure)
      throw new UserError(`${resolved.label}: ${failure.message}`, failure.fix ?? 'Try again later.', EXIT.failed);
    const missing = joined(' or ', [
      textOf(edited) === null && 'edit a file',
      textOf(written)?.trim() !== token && 'run a command',
    ]);
    if (missing) throw notDone(`${resolved.label} answered, but did not ${missing}.`, result);
    return ok(joined(' ', [`${resolved.label} is logged in, edited a file and ran a command`, costOf(result)]));
  } finally {
    for (const name of [edited, written]) rmSync(join(place.setup.root, name), { force: true });
  }
}

function notDone(problem: string, { denied, text }: AgentResult): UserError {
  return new UserError(
    joined('\n', [
      problem,
      denied.length > 0 && `It was refused: ${listed(denied, 3)}`,
      text && `It said: ${gist(text, 300)}`,
    ]),
    "Look in the engine's own settings for a rule or a hook that refuses that.",
    EXIT.failed,
  );
}

function costOf({ usage: { costUsd, tokens } }: AgentResult): string {
  const cost = joined(', ', [costUsd !== null && `$${costUsd.toFixed(3)}`, tokens !== null && `${tokens} tokens`]);
  return cost && `(${cost})`;
}
