import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CommitRules } from '../../src/git/commit-rules.ts';
import { Committer } from '../../src/git/committer.ts';
import { Git } from '../../src/git/git.ts';
import { pushCommit } from '../../src/git/remotes.ts';
import { readStatus } from '../../src/git/status.ts';
import { redactor } from '../../src/system/secrets.ts';
import { scratch, writeFiles } from '../support/scratch.js';

const SECRET = `sk-${'7qZ'.repeat(120)}`;

const committerOf = (git) =>
  new Committer(git, {
    limits: () => ({ sandbox: null }),
    rules: new CommitRules({ record() {} }),
    signal: new AbortController().signal,
  });

async function repository(files = {}) {
  const top = scratch({ '.gitconfig': '[user]\nname = T\nemail = t@example.com\n', ...files });
  const env = { PATH: '/usr/bin:/bin:/usr/local/bin', HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
  const git = new Git({ top, gitDir: `${top}/.git` }, env, redactor(new Map([[SECRET, 'KEY']])));
  await git.run(['init', '--quiet']);
  await git.run(['add', '--all']);
  await git.run(['commit', '-m', 'first']);
  return git;
}

test('files, folders and links that take the place of one another, or come and go, are committed as they are', async () => {
  const git = await repository({ file: '1', 'folder/a': '2', 'moved/deep/a': '3' });
  execSync('rm -r file folder; mkdir file; touch file/a folder; mv moved new; ln -s new moved', { cwd: git.top });
  execSync('touch gone; git add gone; rm gone', { cwd: git.top, env: git.command([]).env });
  const { entries } = await readStatus(git);
  await committerOf(git).commitFiles(entries, 'second', new AbortController().signal);
  expect(await git.paths('ls-tree', '-r', '--name-only', 'HEAD')).toEqual([
    '.gitconfig',
    'file/a',
    'folder',
    'moved',
    'new/deep/a',
  ]);
  expect((await readStatus(git)).entries).toEqual([]);
});

test('a file that was only taken out of the index is committed as gone, and nothing else that is staged', async () => {
  const git = await repository({ 'local/[a]': '1', 'local/a': '2' });
  writeFiles(git.top, { '.git/info/exclude': 'local\n', staged: '' });
  await git.run(['add', 'staged']);
  await git.runOnPaths(['rm', '--cached'], ['local/[a]']);
  const files = [{ path: 'local/[a]', status: 'deleted' }];
  await committerOf(git).commitFiles(files, 'second', new AbortController().signal);
  expect(await git.run(['show', '--name-status', '--format=%s'])).toBe('second\n\nD\tlocal/[a]');
  expect(await git.run(['status', '--porcelain', '--ignored'])).toBe('A  staged\n!! local/[a]');
});

test('a secret that a hook prints is redacted before its words are cut short', async () => {
  const git = await repository();
  const hook = `#!/bin/sh\necho "no: ${SECRET}" >&2; exit 1\n`;
  writeFiles(git.top, { '.git/hooks/pre-commit': hook, '.git/hooks/pre-push': hook });
  const { signal } = new AbortController();

  const said = await committerOf(git).commit('second', signal);
  expect(said.summary).toBe('a git hook refused the commit: no: [redacted KEY]');
  expect(await pushCommit(git, { remote: '.', branch: 'other', commit: 'HEAD' }, signal)).toContain('[redacted KEY]');
});
