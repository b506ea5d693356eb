import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SKIP_TIME } from '../support/night.js';
import { CHECK, project } from '../support/project.js';
import { isRunning } from '../system/children.js';

const pidsIn = (p) => p.read('../fake/pids').trim().split('\n').map(Number);

describe('an engine that stays alive', () => {
  test('after its result is ended, and its work lands', async () => {
    const p = project({
      env: SKIP_TIME,
      agent(a) {
        a.finish();
        a.result('feat: linger');
        a.signal(`stuck-${process.pid}`);
        return a.hang();
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.git('log', '-1', '--format=%s')).toBe('feat: linger');
    expect(p.calls().map(({ pid }) => isRunning(pid))).toEqual([false]);
  });

  test('is heard out when a second result follows', async () => {
    const p = project({
      agent(a) {
        a.result('Waiting for a subagent.');
        a.sh('sleep 0.2');
        a.finish();
        a.result('feat: the second word');
      },
    });
    expect((await p.run('build')).code).toBe(0);
    expect(p.git('log', '-1', '--format=%s')).toBe('feat: the second word');
  });
});

test('nothing that an engine or a check started outlives it, in its own session or holding its output', async () => {
  const daemons = 'for how in env setsid; do $how sleep 600 & echo $! >> "$FAKE_ENGINE_DIR/pids"; done';
  const p = project({
    config: { checks: [daemons] },
    data: daemons,
    async agent(a, script) {
      const shell = a.spawn('sh', ['-c', `trap '' TERM; ${script}`], { stdio: 'inherit' });
      await new Promise((resolve) => shell.on('exit', resolve));
      a.finish();
    },
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(pidsIn(p).map(isRunning)).toEqual(Array(6).fill(false));
});

test('a prompt of 300 KB arrives whole; floods and a 20 MB line from engine, check and hook are survived, with logs capped', async () => {
  const prompt = Array.from({ length: 12_000 }, (_, line) => `Rule ${line}: é → "$HOME" & <b>`).join('\n');
  const flood = `head -c 20000000 /dev/zero | tr '\\0' x; echo; yes ${'word'.repeat(250)} | head -c 30000000; echo`;
  const p = project({
    files: { '.vralphy/prompts/build.md': prompt },
    config: { checks: [`${CHECK} && if test -f T1.txt; then ${flood}; fi`] },
    data: flood,
    async agent(a, script) {
      const shell = a.spawn('sh', ['-c', `${script}; (${script}) >&2`], { stdio: 'inherit' });
      await new Promise((resolve) => shell.on('exit', resolve));
      a.finish();
      return 'feat: survive';
    },
  });
  p.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${flood}\n` });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.git('log', '-1', '--format=%s')).toBe('feat: survive');
  expect(prompt.length).toBeGreaterThan(300_000);
  expect(p.calls()[0].brief.includes(prompt)).toBe(true);
  const folder = p.lastRun().path;
  const largest = Math.max(...readdirSync(folder).map((name) => statSync(join(folder, name)).size));
  expect(largest).toBeGreaterThan(5e6);
  expect(largest).toBeLessThan(11e6);
});
