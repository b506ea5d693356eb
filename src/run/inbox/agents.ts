// The agents' messages to their run: lessons, questions and the events of hats. Each run has one temporary folder for
// them, since that is the only place where every engine's sandbox can write. Any file in it may be anything.

import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunFolder } from '../../journal/runs.ts';
import type { Environment } from '../../system/command.ts';
import { readToSearch, statOf } from '../../system/file-contents.ts';
import { namesInFolder, readIfPresent, writeWhole } from '../../system/files.ts';

export function newAgentInbox(env: Environment): string {
  return join(env.TMPDIR || tmpdir(), `vralphy-inbox-${randomUUID()}`);
}

/** A file that names the inbox. A symbolic link would dangle, and `node --test` fails on one even inside .git. */
const pointerOf = (run: RunFolder): string => join(run.path, 'lessons');

/** Lets other processes, and the next run, find the inbox. */
export function publishAgentInbox(run: RunFolder, inbox: string): void {
  writeFileSync(pointerOf(run), inbox);
}

export function agentInboxOf(run: RunFolder | undefined): string | null {
  return run ? readIfPresent(pointerOf(run)) : null;
}

export function postMessage(inbox: string, name: string, text: string): void {
  mkdirSync(inbox, { recursive: true, mode: 0o700 });
  writeWhole(join(inbox, name), text);
}

/** The messages whose names match, in order. `text` is `null` for anything but a readable file within the limit. */
export function readMessages(
  inbox: string | null,
  pattern: RegExp,
  maxBytes: number,
): { name: string; text: string | null }[] {
  const folder = inbox === null ? undefined : statOf(inbox);
  // In a shared temporary folder, another user could have made one with this name.
  if (inbox === null || !folder?.isDirectory() || folder.uid !== process.getuid?.()) return [];
  return namesInFolder(inbox)
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => ({ name, text: readToSearch(join(inbox, name), maxBytes)?.toString() ?? null }));
}

export function removeMessage(inbox: string, name: string): void {
  rmSync(join(inbox, name), { force: true, recursive: true });
}
