// The owner's messages to a live run. Each is a file in the run's folder, where no sandboxed process can write.

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CwdAndEnv } from '../../config/session.ts';
import { asUserError, messageOf, UserError } from '../../errors.ts';
import { isLive } from '../../journal/find-runs.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { pollFolder, readStored, writeWhole } from '../../system/files.ts';
import { refuseAgent } from '../inside-run.ts';

/** What another process can ask of a live run. Only the workflow that holds the plan knows what is in an `edit`. */
export type Message =
  | { kind: 'pause' }
  | { kind: 'resume' }
  | { kind: 'stop'; now: boolean }
  | { kind: 'steer'; text: string; keep: boolean }
  | { kind: 'answer'; askId: string; text: string; by: string }
  | { kind: 'edit'; edit: object };

const REPLY_POLL_MS = 20;
const REPLY_TIMEOUT_MS = 30_000;

type Reply = { text: string | null } | { error: { message: string; fix: string; exitCode?: number } };

const folderOf = (run: RunFolder) => join(run.path, 'inbox');

/** Answers what other processes send to a run, in the order of sending, until it is closed. */
export function serveOwnerInbox(run: RunFolder, answer: (message: Message) => string | null): { close(): void } {
  const folder = folderOf(run);
  mkdirSync(folder, { recursive: true });
  function serve(name: string): void {
    // Whoever renames it owns it: the sender may be withdrawing it.
    const taken = join(folder, `${name}.taken`);
    renameSync(join(folder, name), taken);
    let reply: Reply;
    try {
      reply = { text: answer(JSON.parse(readFileSync(taken, 'utf8'))) };
    } catch (error) {
      const { fix = '', exitCode } = asUserError(error) ?? {};
      reply = { error: { message: messageOf(error), fix, exitCode } };
    }
    writeFileSync(taken, JSON.stringify(reply));
    renameSync(taken, join(folder, `${name}.reply`));
  }
  return pollFolder(folder, (name) => name.endsWith('.message') && serve(name));
}

/** The run's answer, or `null` if it cannot take the message now, or ended without having read it. */
export async function sendToRun(run: RunFolder, message: Message, where: CwdAndEnv): Promise<string | null> {
  refuseAgent(where);
  const file = join(folderOf(run), `${Date.now()}-${process.pid}-${process.hrtime.bigint()}.message`);
  writeWhole(file, JSON.stringify(message));
  try {
    for (let waited = 0; waited < REPLY_TIMEOUT_MS; waited += REPLY_POLL_MS) {
      await sleep(REPLY_POLL_MS);
      const wasLive = isLive(run);
      const reply = readStored<Reply>(`${file}.reply`);
      if (reply && 'error' in reply) throw new UserError(reply.error.message, reply.error.fix, reply.error.exitCode);
      if (reply || !wasLive) return reply?.text ?? null;
    }
    throw new UserError(
      `The run ${run.id} does not answer.`,
      'If it was suspended with Ctrl+Z, bring it back with fg.',
      1,
    );
  } finally {
    for (const path of [file, `${file}.reply`]) rmSync(path, { force: true });
  }
}
