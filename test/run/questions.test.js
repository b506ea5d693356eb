import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PendingQuestions, postQuestion, serveQuestions } from '../../src/run/questions.ts';
import { scratch, writeFiles } from '../support/scratch.js';

const QUESTION = { askId: 'q00000a', taskId: 'T1', text: 'Why?', waitMs: 300_000 };

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

function questionsWith(idleTimeoutMs) {
  const events = [];
  const questions = new PendingQuestions({
    record(event) {
      events.push(event);
      questions.observe(event);
    },
  });
  questions.observe({ type: 'run-started', header: { idleTimeoutMs } });
  return { questions, events };
}

test.each([
  [60_000, 3_600_000, 45_000],
  [0, 3_600_000, 540_000],
  [1_800_000, 1000, 1000],
])('with an idle limit of %i, a wait of %i ends at %i', (idleTimeoutMs, waitMs, until) => {
  const { questions, events } = questionsWith(idleTimeoutMs);
  questions.add({ ...QUESTION, waitMs });
  vi.advanceTimersByTime(until);
  expect(events).toMatchObject([{ type: 'asked', until }, { type: 'unanswered' }]);
  expect(() => questions.answer({ askId: QUESTION.askId, text: 'Late', by: 'web' })).toThrow('No agent is waiting');
});

test("a question ends with its own agent, and not with another worker's", () => {
  const { questions, events } = questionsWith(0);
  questions.add({ ...QUESTION, worker: 1 });
  questions.add({ ...QUESTION, askId: 'q00000b', worker: 2 });
  questions.observe({ type: 'agent-finished', worker: 1 });
  expect(() => questions.answer({ askId: 'q00000a', text: 'No', by: 'web' })).toThrow('No agent is waiting');
  questions.answer({ askId: 'q00000b', text: 'Yes', by: 'web' });
  vi.runAllTimers();
  expect(events.map(({ type }) => type)).toEqual(['asked', 'asked', 'answered']);
});

test('files that are no questions are cleared away, and hold up no other', () => {
  const folder = scratch();
  writeFiles(folder, { 'q000001.ask': '{', 'q000002.ask': 'null', 'q000003.ask': '{"text":1}', other: '{}' });
  symlinkSync(join(folder, 'other'), join(folder, 'q000004.ask'));
  postQuestion(folder, QUESTION);
  const taken = [];
  const server = serveQuestions(folder, (question) => taken.push(question));
  vi.advanceTimersByTime(2000);
  server.close();
  expect(taken).toEqual([QUESTION]);
  expect(readdirSync(folder)).toEqual(['other']);
});
