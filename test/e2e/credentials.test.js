import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { PLAN, project, SYSTEM_PATH } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const FILES = {
  '.ssh/id_ed25519': 'ssh-key\n',
  '.aws/credentials': 'aws-key\n',
  '.config/vralphy/telegram.env': '# bot-key\n',
};
const TOKENS = { GITHUB_TOKEN: 'forge-key', ANTHROPIC_API_KEY: 'engine-key' };
const look = (who) =>
  `echo ${who} $(cd; cat ${Object.keys(FILES).join(' ')} 2>/dev/null) $GITHUB_TOKEN $ANTHROPIC_API_KEY >> "$FAKE_ENGINE_DIR/saw"`;
const seen = (p) => [...new Set(p.read('../fake/saw').trim().split('\n'))].sort();
const installed = (tool) => findProgram(tool, { PATH: SYSTEM_PATH });

async function succeeds(p, args) {
  const run = await p.run(args);
  expect(run.code, run.output).toBe(0);
}

describe.runIf(installed('bwrap'))('in the sandbox', () => {
  test.each([
    ['its own key', {}, 'agent engine-key'],
    ['Bedrock', { CLAUDE_CODE_USE_BEDROCK: '1' }, 'agent aws-key engine-key'],
  ])('an agent that logs in with %s has only that, and checks and hooks have nothing', async (_, env, expected) => {
    const p = project({
      env: { ...TOKENS, ...env },
      config: { checks: [look('check')] },
      data: look('agent'),
      agent: (a, script) => (a.sh(script), a.finish()),
    });
    writeFiles(p.home, FILES);
    p.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${look('hook')}\n` });
    await succeeds(p, 'build --parallel 2');
    expect(seen(p)).toEqual([expected, 'check', 'hook']);
  });

  test('a planner has only its login too', async () => {
    const p = project({
      env: TOKENS,
      files: { 'specs/a.md': '# A\n\n- AC1: It works.\n' },
      data: { script: look('planner'), plan: PLAN },
      agent: (a, { script, plan }) => (a.sh(script), a.write(plan, '- [ ] T1 One\n  - spec: specs/a.md#AC1\n')),
    });
    writeFiles(p.home, FILES);
    await succeeds(p, 'plan 1');
    expect(seen(p)).toEqual(['planner engine-key']);
  });

  test('a check that needs a credential is named before any call, and the setting opens it', async () => {
    const checks = [{ name: 'cloud', run: 'grep -q key ~/.aws/credentials && test "$GITHUB_TOKEN"' }];
    const p = project({ env: TOKENS, config: { checks } });
    writeFiles(p.home, FILES);
    const run = await p.run('build');
    expect(run.code, run.output).toBe(2);
    expect(run.stderr).toMatch(/"cloud" fails only in the sandbox[^]*sandboxAllow/);
    expect(p.calls()).toEqual([]);
    p.commit({ '.vralphy/config.json': JSON.stringify({ checks, sandboxAllow: ['~/.aws', 'GITHUB_TOKEN'] }) });
    await succeeds(p, 'build');
  });

  const SIGNERS = {
    'ssh-keygen'(p, run) {
      const key = join(p.home, '.ssh/id_ed25519');
      mkdirSync(join(p.home, '.ssh'));
      run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key);
      writeFiles(p.home, { signers: `tester@example.com ${run('cat', `${key}.pub`)}` });
      p.git('config', 'gpg.format', 'ssh');
      p.git('config', 'gpg.ssh.allowedSignersFile', join(p.home, 'signers'));
      p.git('config', 'user.signingKey', key);
    },
    gpg(_, run) {
      onTestFinished(() => void run(installed('gpgconf'), '--kill', 'gpg-agent'));
      run('gpg', '--batch', '--passphrase', '', '--quick-generate-key', 'Tester <tester@example.com>', 'ed25519');
    },
  };

  test.each(Object.keys(SIGNERS).filter(installed))('%s signs a commit whose hook cannot sign', async (tool) => {
    const p = project();
    symlinkSync(installed(tool), join(p.bin, tool));
    SIGNERS[tool](p, (file, ...args) => execFileSync(file, args, { env: p.env, encoding: 'utf8', stdio: 'pipe' }));
    p.git('config', 'commit.gpgSign', 'true');
    const hook = `#!/bin/sh\ngit commit-tree -S -m x HEAD^{tree} && exit 1\necho 'Hooked: yes' >> "$1"\n`;
    p.write({ '.git/hooks/commit-msg': hook });
    await succeeds(p, 'build --parallel 2');
    expect(p.landed()).toEqual(['T1']);
    expect(p.git('log', '-1', '--format=%G? %an %(trailers:key=Hooked)')).toBe('G Tester Hooked: yes');
  });
});
