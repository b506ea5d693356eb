// A question goes to the run as a file in the folder that every sandbox can write to. Its answer comes back in the
// journal, which none can.

import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readToSearch } from '../../system/file-contents.ts';
import { pollFolder, writeWhole } from '../../system/files.ts';
import type { Question } from './pending-questions.ts';

export const LONGEST_QUESTION = 2000;

const LARGEST_FILE = 16_384;
const QUESTION_FILE = /^(q[\da-f]{6})\.ask$/;

/** Returns what takes the question back. */
export function postQuestion(folder: string, question: Question): () => void {
  const file = join(folder, `${question.askId}.ask`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeWhole(file, JSON.stringify(question));
  return () => rmSync(file, { force: true });
}

/** Hands over each question that agents post, until it is closed. */
export function serveQuestions(folder: string, take: (question: Question) => void): { close(): void } {
  return pollFolder(folder, (name) => {
    const question = collect(folder, name);
    if (question) take(question);
  });
}

/** Agents write here, so a file may be anything. */
function collect(folder: string, name: string): Question | null {
  const [, askId] = QUESTION_FILE.exec(name) ?? [];
  if (!askId) return null;
  const file = join(folder, name);
  const json = readToSearch(file, LARGEST_FILE)?.toString() ?? '{}';
  rmSync(file, { recursive: true });
  const { taskId, text, waitMs, worker } = JSON.parse(json) as Record<string, unknown>;
  if (typeof text !== 'string' || text.length > LONGEST_QUESTION || typeof waitMs !== 'number' || waitMs <= 0)
    return null;
  return {
    askId,
    text,
    waitMs,
    taskId: typeof taskId === 'string' && /^T\d+$/.test(taskId) ? taskId : null,
    worker: typeof worker === 'number' ? worker : undefined,
  };
}

export const newAskId = (): string => `q${randomBytes(3).toString('hex')}`;
