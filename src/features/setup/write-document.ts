import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { plainText } from '../../formats/text.ts';
import { withoutPushing } from '../../git/git.ts';
import { newRunId } from '../../journal/runs.ts';
import type { AgentRequest, EngineFailure } from '../../kernel/agent.ts';
import { type AgentPlace, agentOf, describeCall } from '../../run/agents/agent.ts';
import { draftPathOf } from '../../run/agents/draft.ts';
import type { ResolvedEngine } from '../../run/agents/engines.ts';
import { createMeter } from '../../run/limits.ts';
import type { Environment } from '../../system/command.ts';
import { readIfPresent, withTempFolder, writeWhole } from '../../system/files.ts';
import { removeDrafts } from '../../workspace/recover.ts';

/** One document to be written, from the project's folder. */
export interface DocumentRequest {
  role: 'init' | 'spec';
  path: string;
  brief: (fileToWrite: string) => string;
}

/** What `--dry-run` prints in place of the call. */
export function describeDocumentCall(
  document: DocumentRequest,
  resolved: ResolvedEngine,
  setup: Setup,
): Promise<string> {
  return describeCall(
    resolved,
    agentRequestFor(document, resolved, setup),
    placeOutsideRun(setup, '', () => {}),
  );
}

function agentRequestFor(
  { role, path, brief }: DocumentRequest,
  resolved: ResolvedEngine,
  { root }: Setup,
): AgentRequest {
  const draft = draftPathOf(path, [resolved]);
  return { role, prompt: brief(draft), access: { kind: 'one-file', path: join(root, draft) } };
}

/** The environment of an engine call that is not part of a loop. */
export function singleCallEnv({ env, root, planSource }: Setup, role: string): Environment {
  return {
    ...withoutPushing(env),
    VRALPHY_RUN_ID: newRunId(),
    VRALPHY_ROLE: role,
    VRALPHY_PLAN_FILE: join(root, planSource.path),
  };
}

/**
 * Has an engine write one document, and returns its text. The file is left as it was, for the caller to decide on.
 * An engine that answers with the document in place of writing it is understood too.
 */
export async function writeDocument(
  document: DocumentRequest,
  resolved: ResolvedEngine,
  setup: Setup,
): Promise<string | EngineFailure> {
  const file = join(setup.root, document.path);
  const draftPath = draftPathOf(document.path, [resolved]);
  const draft = join(setup.root, draftPath);
  // The draft is gone by the time that the user would look for it.
  const show = (text: string) => setup.view.say('note', `  ${text.replaceAll(draftPath, document.path)}`);
  const before = readIfPresent(file);

  try {
    mkdirSync(dirname(draft), { recursive: true });
    if (before !== null && draft !== file) writeWhole(draft, before);
    const request = agentRequestFor(document, resolved, setup);
    const result = await withTempFolder((logs) =>
      agentOf(resolved, placeOutsideRun(setup, logs, show)).run(request, createMeter(setup, null).limits, setup.signal),
    );
    const written = [draft, file].map(readIfPresent).find((text) => text !== null && text !== before);
    return result.failure ?? setup.redact(written ?? documentIn(result.text));
  } finally {
    if (before === null) rmSync(file, { force: true });
    else if (readIfPresent(file) !== before) writeWhole(file, before);
    removeDrafts(setup.root);
  }
}

/** A single call has no run, and so no journal. Only its activity is shown. */
function placeOutsideRun(setup: Setup, logs: string, show: (text: string) => void): AgentPlace {
  return {
    setup,
    journal: { record: (event) => event.type === 'activity' && show(event.text) },
    env: (role) => singleCallEnv(setup, role),
    logFile: (name) => join(logs, name),
    confinement: async () => ({ sandbox: null }),
  };
}

/** The Markdown document in a message, or an empty string if it has none. */
function documentIn(message: string): string {
  const text = plainText(message).trim();
  const document = /^(`{3,})(?:markdown|md)?\n(.*)\n\1$/s.exec(text)?.[2] ?? text;
  return /^#{1,6} /m.test(document) ? `${document}\n` : '';
}
