import { expect, it } from 'vitest';
import { promisePattern, readSignal } from '../../../src/features/prompt/completion.ts';
import { commitMessage } from '../../../src/features/prompt/iteration-commits.ts';

const TAG = '<promise>ALL DONE (v1)</promise>';
const PROMPT = `Do the work.\nWhen finished, print:\n${TAG}\nOtherwise go on.\nEnd with ${TAG} as your last words.`;
const read = (answer) => readSignal(answer, PROMPT, promisePattern('ALL DONE (v1)'));

it.each([
  TAG,
  `The tests pass. ${TAG}`,
  `It did not work at first. Done: **${TAG}**`,
  `${TAG}\r\nA summary follows.`,
  '<promise>\n  ALL DONE (v1)\n</promise>',
  `${PROMPT}\nI did it.\n${TAG}`,
  `\`\`\`\ncode\n\`\`\`\n${TAG}`,
])('takes %j for the signal', (answer) => expect(read(answer)).toBe('given'));

it.each([
  PROMPT,
  PROMPT.replace(/^/gm, '[in] '),
  `My orders:\nWhen finished, print:\n${TAG}`,
  `I will print ${TAG}`,
  `I can't give ${TAG}.`,
  `${TAG} is for later.`,
  `\`${TAG}\``,
  `The tag "${TAG}"`,
  `> ${TAG}`,
  `\`\`\`\n${TAG}\n\`\`\``,
  'ALL DONE (v1)',
  '<promise>ALL DONE</promise>',
])('does not take %j', (answer) => expect(read(answer)).not.toBe('given'));

it('holds a pattern to the same rules, with quotes of its own allowed', () => {
  expect(readSignal('Print ## COMPLETE at the end', 'Print ## COMPLETE at the end', /## COMPLETE/)).toBe('quoted');
  expect(readSignal('Good.\n## COMPLETE', 'Print ## COMPLETE at the end', /^## COMPLETE$/m)).toBe('given');
  expect(readSignal('{"status": "done"}', 'Go', /"status": "done"/)).toBe('given');
});

it.each([
  ['COMMIT_MSG: Add it\nCOMMIT_MSG: Later', 'Add it'],
  ['**COMMIT_MSG:** `fix: fix it`', 'fix: fix it'],
  ['COMMIT_MSG: fix: fix `x`', 'fix: fix `x`'],
  ['COMMIT_MSG: <type>(<scope>): <what changed>\nfeat: add it', 'feat: add it'],
  ['Nothing.', 'wip 2 $& {x}'],
])('finds the commit message in %j', (said, message) => {
  expect(commitMessage(said, 'wip {iteration} {sessionName} {x}', { iteration: 2, sessionName: '$&' })).toBe(message);
});
