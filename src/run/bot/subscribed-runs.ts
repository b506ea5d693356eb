// The runs, in any project, whose final message has not been sent yet. Whichever process polls serves them all.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Bot } from '../../config/bot.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { allRuns, isLive, projectForRun } from '../../journal/find-runs.ts';
import { readHeader } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { namesInFolder, readStored, writeWhole } from '../../system/files.ts';

export interface SubscribedRun extends RunFolder {
  root: string;
  startedAt: number;
}

const folderOf = (bot: Bot) => join(bot.folder, 'runs');
const fileOf = (bot: Bot, runId: string) => join(folderOf(bot), `${runId}.json`);

/** Returns `false` for a run that calls no engine, such as a merge. No messages are sent about those. */
export function subscribe(bot: Bot, { id, path, journal, pulse }: RunFolder, root: string): boolean {
  const header = readHeader(journal);
  if (!header?.agents.length) return false;
  mkdirSync(folderOf(bot), { recursive: true, mode: 0o700 });
  const subscribed: SubscribedRun = { id, path, journal, pulse, root, startedAt: header.startedAt };
  writeWhole(fileOf(bot, id), JSON.stringify(subscribed));
  return true;
}

/** Subscribes a project's live runs that were started without the bot's settings. */
export function subscribeLiveRuns(bot: Bot, where: CwdAndEnv): void {
  for (const run of allRuns(where))
    if (!isSubscribed(bot, run.id) && isLive(run)) subscribe(bot, run, projectForRun(where, run).root);
}

export function isSubscribed(bot: Bot, runId: string): boolean {
  return existsSync(fileOf(bot, runId));
}

/** Oldest first. */
export function subscribedRuns(bot: Bot): SubscribedRun[] {
  return namesInFolder(folderOf(bot))
    .filter((name) => name.endsWith('.json'))
    .sort()
    .flatMap((name) => readStored<SubscribedRun>(join(folderOf(bot), name)) ?? []);
}

export function unsubscribe(bot: Bot, runId: string): void {
  rmSync(fileOf(bot, runId), { force: true });
}
