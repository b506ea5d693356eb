import { expect, test } from 'vitest';
import { Committer, refusedByHook } from '../../src/git/committer.ts';
import { Git } from '../../src/git/git.ts';
import { pushCommit } from '../../src/git/pusher.ts';
import { redactor } from '../../src/system/secrets.ts';
import { scratch, writeFiles } from '../support/scratch.js';

const SECRET = `sk-${'7qZ'.repeat(120)}`;

test('a secret that a hook prints is redacted before its words are cut short', async () => {
  const top = scratch({ '.gitconfig': '[user]\nname = T\nemail = t@example.com\n' });
  const env = { PATH: '/usr/bin:/bin:/usr/local/bin', HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
  const git = new Git({ top, gitDir: `${top}/.git` }, env, redactor(new Map([[SECRET, 'KEY']])));
  await git.run(['init', '--quiet']);
  await git.run(['commit', '--allow-empty', '-m', 'first']);
  const hook = `#!/bin/sh\necho "no: ${SECRET}" >&2; exit 1\n`;
  writeFiles(top, { '.git/hooks/pre-commit': hook, '.git/hooks/pre-push': hook });
  const { signal } = new AbortController();

  const said = await new Committer(git, () => ({ sandbox: null })).commitIndex(['second'], signal);
  expect(refusedByHook(said).summary).toBe('a git hook refused the commit: no: [redacted KEY]');
  expect(await pushCommit(git, { remote: '.', branch: 'other', commit: 'HEAD' }, signal)).toContain('[redacted KEY]');
});
