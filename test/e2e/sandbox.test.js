import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { lastingFolder } from '../support/night.js';
import { project } from '../support/project.js';
import { scratch, writeFiles } from '../support/scratch.js';

describe.runIf(findProgram('bwrap', { PATH: '/usr/bin:/bin' }))('in the sandbox', () => {
  test("agent, checks and hooks can write neither elsewhere, nor git's hooks and config, nor the specs", async () => {
    const outside = lastingFolder();
    const paths = `"${outside}/file" .git/hooks/post-commit .git/config "$HOME/.gitconfig"`;
    const tryAll = (who, more = '') =>
      `for path in ${paths} ${more} "$FAKE_ENGINE_DIR/open"; do (echo >> "$path") && echo ${who} "$(basename "$path")" >> "$FAKE_ENGINE_DIR/wrote"; done`;
    const p = project({
      files: { 'specs/a.md': '# A\n' },
      config: { checks: [tryAll('check', 'specs/a.md')] },
      data: tryAll('agent', 'specs/a.md .vralphy/config.json'),
      agent: (a, script) => (a.sh(script), a.finish()),
    });
    p.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${tryAll('hook')}\n` });
    const run = await p.run('build --sandbox on');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toContain('sandbox on');
    expect(p.read('../fake/wrote')).toBe('hook open\ncheck open\nagent open\ncheck open\nhook open\n');
    expect(readdirSync(outside)).toEqual([]);
  });

  test('a check that only the sandbox breaks is named before any call, and the fix that is given works', async () => {
    const outside = lastingFolder();
    const checks = [{ name: 'report', run: `echo > "${outside}/report"` }];
    const p = project({ config: { checks } });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(2);
    expect(run.stderr).toMatch(/"report" fails only in the sandbox[^]*sandboxWritable/);
    expect(p.calls()).toEqual([]);
    p.commit({ '.vralphy/config.json': JSON.stringify({ checks, sandboxWritable: [outside] }) });
    expect((await p.run('build')).code).toBe(0);
  });

  test("a package is installed with npm's cache in the home folder, and a check reaches the host's database", async () => {
    const database = createServer((socket) => socket.end('row')).listen(0, '127.0.0.1');
    onTestFinished(() => void database.close());
    await once(database, 'listening');
    const shelf = scratch({ 'package/package.json': '{"name":"dep","version":"1.0.0"}', 'package/index.js': '' });
    execFileSync('tar', ['czf', 'dep.tgz', 'package'], { cwd: shelf });
    const home = lastingFolder();
    writeFiles(home, { '.gitconfig': '[user]\nname = Tester\nemail = tester@example.com\n' });
    const query = `process.exitCode = 1; net.connect(${database.address().port}, '127.0.0.1').on('data', () => process.exit(0))`;
    const p = project({
      env: { HOME: home },
      files: { 'package.json': '{}', '.gitignore': 'node_modules\n' },
      config: { checks: [`node -e "${query}"`] },
      plan: '- [ ] T1 Add it\n  - check: `node -r dep -e 0`\n',
      data: join(shelf, 'dep.tgz'),
      agent: (a, tarball) => (a.sh(`npm install --offline --no-audit "${tarball}"`), a.tick()),
    });
    const run = await p.run('build 1 --sandbox on');
    expect(run.code, run.output).toBe(0);
    expect(readdirSync(join(home, '.npm'))).toContain('_cacache');
  });
});

test.runIf(process.platform === 'linux')(
  'without bubblewrap, `on` refuses and `auto` says how to mend it',
  async () => {
    const p = project();
    rmSync(join(p.bin, 'bwrap'), { force: true });
    const refused = await p.run('build --sandbox on');
    expect(refused.code, refused.output).toBe(2);
    expect(refused.stderr).toMatch(/not installed[^]*apt install bubblewrap/);
    expect(p.calls()).toEqual([]);
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/unconfined: bubblewrap is not installed.*apt install bubblewrap/);
  },
);
