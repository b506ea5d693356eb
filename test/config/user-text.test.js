import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { projectAt } from '../../src/config/project.ts';
import { readPlan } from '../../src/config/read-plan.ts';
import { listSpecs } from '../../src/config/specs.ts';
import { readStdin } from '../../src/config/user-text.ts';
import { loadPrompt } from '../../src/run/briefing/prompts.ts';
import { refusalOf } from '../support/refusal.js';
import { scratch } from '../support/scratch.js';

test.each([
  ['IMPLEMENTATION_PLAN.md', 20, (root) => readPlan(projectAt(root))],
  ['specs/data.txt', 5, listSpecs],
  ['.vralphy/prompts/build.md', 1, (root) => loadPrompt(root, 'build')],
])('%s is refused unread when it is over %i MB', (path, megabytes, read) => {
  const root = scratch({ [path]: '' });
  // More than Node can read at once, and it takes no room on the disk.
  truncateSync(join(root, path), 3e9);
  expect(refusalOf(() => read(root))).toContain(`${path} is over the limit of ${megabytes} MB.`);
});

test.each([
  ['IMPLEMENTATION_PLAN.md', (root) => readPlan(projectAt(root))],
  ['.vralphy/prompts/build.md', (root) => loadPrompt(root, 'build')],
])('%s is refused when it is in UTF-16, or a folder', (path, read) => {
  const utf16 = Buffer.from('\uFEFFGo', 'utf16le');
  expect(refusalOf(() => read(scratch({ [path]: utf16 })))).toContain(`${path} is not UTF-8`);
  expect(refusalOf(() => read(scratch({ [`${path}/a`]: '' })))).toContain(`${path} is a folder`);
});

test('a stdin that never ends is refused', async () => {
  const endless = new Readable({ read: () => endless.push('y\n'.repeat(10_000)) });
  await expect(readStdin(endless, 'backlog')).rejects.toThrow('stdin is over the limit of 20 MB.');
});
