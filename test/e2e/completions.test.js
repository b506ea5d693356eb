import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { project } from '../support/project.js';
import { scratch, writeFiles } from '../support/scratch.js';

const PLAN = '- [ ] T1 Quote $(touch ran): `touch ran` \x1b[31m\n- [x] T2 Store hashes\n- [ ] T30 Lock accounts\n';
const FILES = { 'specs/auth.md': '', 'specs/price $(touch ran).md': '', 'notes/ideas.txt': '' };
const programNamed = (name) => findProgram(name, { PATH: '/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin' });

const SHELLS = {
  bash: { flags: '--norc', setUp: `PS1='> '; eval "$(vralphy completions bash)"`, list: ['Tab', 'Tab', 'Tab'] },
  zsh: { flags: '-f', setUp: `PS1='> '; autoload compinit; compinit -u -D; eval "$(vralphy completions zsh)"` },
  fish: {
    flags: '--no-config',
    setUp: `set fish_autosuggestion_enabled 0; function fish_prompt; echo '> '; end; vralphy completions fish | source`,
  },
};

describe.each(Object.keys(SHELLS))('%s', (name) => {
  test.skipIf(!programNamed(name) || !programNamed('tmux'))('completes at a real Tab', async () => {
    const { flags, setUp, list = ['Tab'] } = SHELLS[name];
    const p = project({ plan: PLAN, files: FILES });
    writeFiles(p.bin, { vralphy: `#!/bin/sh\nexec node '${String(inject('cli'))}' "$@"\n` });
    const socket = join(scratch(), 'tmux');
    const options = { cwd: p.root, env: { ...p.env, SHELL: '/bin/sh' }, encoding: 'utf8' };
    const tmux = (...words) => execFileSync('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...words], options);
    tmux('new-session', '-d', '-x', '120', '-y', '40', `PATH="$PATH:/usr/bin:/bin" ${programNamed(name)} ${flags}`);
    onTestFinished(() => void tmux('kill-server'));
    const sees = (text) => expect.poll(() => tmux('capture-pane', '-p')).toMatch(text);
    async function press(typed, keys, expected) {
      tmux('send-keys', 'C-u', 'C-l', ';', 'send-keys', '-l', typed, ';', 'send-keys', ...keys);
      await sees(expected);
    }

    tmux('send-keys', '-l', setUp, ';', 'send-keys', 'Enter');
    await sees(/^>\s*$/m);
    await press('vralphy tasks ans', ['Tab'], '> vralphy tasks answer');
    await press('vralphy build --sandbox=of', ['Tab'], '> vralphy build --sandbox=off');
    await press('vralphy build --task T1,t3', ['Tab'], '> vralphy build --task T1,T30');
    await press('vralphy build --spec pr', ['Tab'], /--spec price\\ \\\$\\\(touch\\ ran\\\)/);
    await press('vralphy tasks add "a b" --spec "specs/au', ['Tab'], '--spec "specs/auth.md');
    await press('vralphy spec --from notes/i', ['Tab'], '--from notes/ideas.txt');
    await press('vralphy init --from=no', ['Tab'], '--from=notes');
    await press('vralphy tasks show T', list, /T1 .*Quote \$\(touch ran\): `touch ran`.*T30 .*Lock accounts/s);
    expect(p.exists('ran')).toBe(false);
  });
});

test('says nothing outside a project, and refuses a shell that it does not know', async () => {
  const p = project({ plan: null, config: null, git: false });
  const asked = await p.run('__complete', { env: { VRALPHY_TYPED: 'vralphy tasks show ' } });
  expect(asked).toMatchObject({ code: 0, output: 'words\n' });
  expect((await p.run('completions powershell')).stdout).toContain('Register-ArgumentCompleter');
  expect(await p.run('completions ksh')).toMatchObject({ code: 2, stderr: expect.stringContaining('bash, zsh, fish') });
});
