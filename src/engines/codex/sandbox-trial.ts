// Where Codex's sandbox cannot start, every command fails, and Codex still ends its turn as a success.

import type { EngineContext } from '../engine.ts';
import { askCodex } from './ask.ts';
import { readingProfile } from './permissions.ts';

const SANDBOX_FAILURE = /^.*(?:bwrap|bubblewrap|namespace|landlock|seccomp|sandbox-exec).*$/gim;

/** A failure for another reason, such as broken settings, is left for the call itself to report. */
export async function tryOwnSandbox(context: EngineContext): Promise<string | null> {
  const answer = await askCodex(['sandbox', ...readingProfile(context.cwd), '--', '/bin/sh', '-c', ':'], context);
  return answer && answer.exitCode !== 0 ? (answer.stderr.match(SANDBOX_FAILURE)?.at(-1) ?? null) : null;
}
