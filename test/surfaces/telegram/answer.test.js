import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { answerQuestion } from '../../../src/surfaces/telegram/questions.ts';
import { acquireLock } from '../../../src/system/lock.ts';
import { PLAN, planOf, project } from '../../support/project.js';

async function heldProject(env) {
  const p = project({ plan: planOf('One\n  - question: Which?'), env });
  const lock = await acquireLock(p.path('.git/vralphy'));
  onTestFinished(() => lock.release());
  const said = [];
  const view = { say: (_, text) => said.push(text) };
  const session = { cwd: p.root, env: p.env, flags: {}, signal: new AbortController().signal, view };
  const answering = answerQuestion(session, { root: p.root, taskId: 'T1', askId: null, text: 'Which?' }, 'This');
  return { p, lock, said, answering };
}

test('an answer waits for a run to let go of the checkout', async () => {
  const { p, lock, said, answering } = await heldProject();
  await expect.poll(() => said.join()).toContain('Waiting');
  lock.release();
  expect(await answering).toContain('T1 is open');
  expect(p.read(PLAN)).toContain('answer: This');
});

test('any other refusal is not waited out', async () => {
  const { answering } = await heldProject({ VRALPHY_RUN_ID: 'any' });
  await expect(Promise.race([answering, nextTurn()])).rejects.toThrow('An agent cannot');
});
