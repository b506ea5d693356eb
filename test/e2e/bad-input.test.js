import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

const CONFIG = '.vralphy/config.json';
const BUILD_PROMPT = '.vralphy/prompts/build.md';
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

async function expectRefusal(p, args, message, code = 2) {
  const run = await p.run(args);
  expect(run.stderr, args).toMatch(message);
  expect(run.stderr.match(/^error: /gm), args).toHaveLength(1);
  expect(run.stderr, args).not.toMatch(/^\s+at |fault in vralphy/m);
  expect(run, args).toMatchObject({ code, stdout: '' });
  expect(p.calls()).toEqual([]);
}

test('a bad command line is refused, and nothing changes', async () => {
  const p = project({ files: { 'empty.md': '\n' } });
  const refusals = {
    'build --budgte 5': /Did you mean --budget/,
    'build --engine gemini': /one of claude, opencode, codex/,
    '--engine --verbose plan': /--engine requires a value/,
    'build --config nope.json': /no config file .*nope\.json/,
    'build --push': /remote/,
    'init --approve': /needs a terminal/,
    'init --from nope': /not a folder/,
    'spec auth': /needs a terminal.*--from/s,
    'spec auth --from empty.md': /is empty/,
    'tasks add Two --after later': /no task later/,
    'tasks add Two --spec specs/nope.md': /no spec specs\/nope\.md/,
    'doctor --check engine': /Did you mean engines/,
  };
  for (const [args, message] of Object.entries(refusals)) await expectRefusal(p, args, message);
  expect(p.git('status', '--porcelain')).toBe('');
});

test.each([
  ['broken JSON', { [CONFIG]: '{\n"push": true\n"checks": []}' }, /config\.json:[23]/],
  ['an unknown key', { [CONFIG]: '{\n"chekcs": []}' }, /config\.json:2.*Did you mean "checks"/s],
  ['an unknown variable', { [BUILD_PROMPT]: 'Go\n{{taskTitel}}' }, /build\.md:2.*\{\{taskTitle\}\}/s],
  ['a template in UTF-16', { [BUILD_PROMPT]: utf16('Go') }, /build\.md is not UTF-8/],
  ['a guide in UTF-16', { '.vralphy/AGENTS.md': utf16('Go') }, /AGENTS\.md is not UTF-8/],
  ['a plan in UTF-16', { [PLAN]: utf16(planOf('One')) }, /PLAN\.md is not UTF-8/],
  ['a circular plan', { [PLAN]: planOf('One\n  - after: T2', 'Two\n  - after: T1') }, /PLAN\.md:\d: .*T2/],
  ['a folder in place of a file', { [`${BUILD_PROMPT}/a`]: '' }, /build\.md is a folder/],
  ['a file in place of a folder', { specs: '' }, /specs is a file/],
])('build refuses %s, and commits nothing', async (_, files, message) => {
  const p = project();
  p.write(files);
  const before = p.git('status', '--porcelain');
  await expectRefusal(p, 'build', message);
  expect(p.git('status', '--porcelain')).toBe(before);
});

test('a missing engine is a failure, with the command that installs it', async () => {
  const p = project({ files: { 'notes.md': 'Notes' } });
  for (const args of ['build', 'plan', 'spec a --from notes.md']) {
    await expectRefusal(p, `${args} --engine opencode`, /npm install -g \S+ opencode-ai\nOr pass --engine claude/, 1);
  }
});

test('outside git, it says to run git init', async () => {
  const p = project({ git: false });
  for (const args of ['build', 'plan']) await expectRefusal(p, args, /not in a git repository.*git init/s);
});

// Codex's sandbox leaves such folders behind, in the temporary folder too.
test('an empty .git folder higher up is no repository', async () => {
  const p = project({ git: false });
  mkdirSync(p.path('../.git'));
  await expectRefusal(p, 'build', /not in a git repository/);
});

test('with no identity, it says how to set one', async () => {
  const p = project();
  p.git('config', 'user.name', '');
  await expectRefusal(p, 'build', /git config --global user\.name/);
});
