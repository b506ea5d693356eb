import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { passagesOf } from '../../src/engines/transcript.ts';

const read = (name) =>
  readFileSync(new URL(`../fixtures/transcripts/${name}.jsonl`, import.meta.url), 'utf8')
    .split('\n')
    .flatMap(passagesOf)
    .map(({ kind, text }) => `${kind}: ${text.trim()}`);

test.each([
  [
    'claude/success-tool-use',
    [
      'action: editing /repo/hello.js',
      'edit: + console.log("hi")',
      'result: hi',
      'error: Exit code 3',
      'message: Done.',
    ],
  ],
  [
    'codex/success-tools',
    [
      'action: editing /repo/a.txt',
      'action: running echo failing test; exit 3',
      'result: failing test',
      'error: exit code 3',
      'message: Committed.',
    ],
  ],
  [
    'opencode/success-tools',
    ['action: editing a.txt', 'result: failing test', 'error: exit code 3', 'message: Committed.'],
  ],
  ['codex/fail-401', [expect.stringMatching(/^error: .*401/)]],
  ['opencode/fail-401', [expect.stringMatching(/^error: /)]],
])('%s reads as messages, actions and results', (name, expected) => {
  expect(read(name)).toEqual(expect.arrayContaining(expected));
  expect(read(name).filter((line) => line.startsWith('output'))).toEqual([]);
});

test.each(['plain words', '{"type":"novel"}', '{"torn', '{"type":"item.completed","item":{"type":"novel"}}'])(
  'unknown output stays as it is: %s',
  (text) => expect(passagesOf(text)).toEqual([{ kind: 'output', text }]),
);
