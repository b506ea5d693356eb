import { describe, expect, test } from 'vitest';
import { LAYOUT } from '../../src/formats/layout.ts';
import { SKIP_TIME } from '../support/night.js';
import { CHECK, planOf, project } from '../support/project.js';

const logged = (name, run = 'true') => `echo ${name}$VRALPHY_TASK_ID >> "$FAKE_ENGINE_DIR/runs"; ${run}`;
const runsOf = (p) => p.read('../fake/runs').trim().split('\n');

describe('retries', () => {
  test('let a flaky check pass without another attempt, and it is reported', async () => {
    const run = logged('test', 'test "$(wc -l < "$FAKE_ENGINE_DIR/runs")" != 2');
    const p = project({ config: { checks: [{ name: 'test', run, retries: 2 }] } });
    const { code, stdout } = await p.run('build');
    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/flaky +test failed, then passed/);
    expect(runsOf(p)).toEqual(['test', 'testT1', 'testT1']);
    expect(p.calls()).toHaveLength(1);
  });

  test('come to an end, also for a check that hangs', async () => {
    const run = logged('test', 'test -f T1.txt || exit 0; touch "$FAKE_ENGINE_DIR/signal-stuck-$$"; exec sleep 600');
    const p = project({ config: { checks: [{ run, retries: 1, timeout: '5m' }] }, env: SKIP_TIME });
    const { code, stdout } = await p.run('build 1');
    expect(code, stdout).toBe(3);
    expect(stdout).toContain('timed out after 5m');
    expect(runsOf(p)).toEqual(['test', 'testT1', 'testT1']);
  });
});

test('the built command reads a JUnit report and a plan with a code block, whose libraries it loads only then', async () => {
  const report = '<testsuite><testcase name="sound"/><testcase name="known"><failure/></testcase></testsuite>';
  const p = project({
    plan: `${planOf('One')}\n~~~\n- [ ] Only an example\n~~~\n`,
    config: { checks: [{ run: `echo '${report}' > junit.xml; false`, results: 'junit.xml' }] },
  });
  const { code, output } = await p.run('build --accept-failures');
  expect(code, output).toBe(0);
  expect(p.read(LAYOUT.acceptedFailures)).toContain('known');
  expect(p.calls()).toHaveLength(1);
});

describe('paths', () => {
  test('skip a check for tasks that touch none of them, with one full run at the end', async () => {
    const p = project({
      plan: planOf('Elsewhere', 'On the web', 'Elsewhere again'),
      config: { checks: [{ run: logged('web'), paths: ['./web/'] }] },
      agent(a) {
        if (a.task === 'T2') a.write('web/.hidden/page.html');
        a.finish();
      },
    });
    expect((await p.run('build')).code).toBe(0);
    expect(runsOf(p)).toEqual(['web', 'webT2', 'web']);
  });

  test('do not hide a failure: the full run finds it, and it is mended', async () => {
    const p = project({
      config: { checks: [{ run: CHECK, paths: ['web/**'] }] },
      agent(a) {
        a.sh(a.task === 'T1' ? 'echo far-reaching > broken' : 'rm broken');
        a.finish();
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.landed()).toEqual(['T1', 'T2']);
    expect(p.calls()[1].brief).toContain('far-reaching');
  });
});

test.each(['auto', 'off'])('checks and hooks can open their streams by name, with the sandbox %s', async (sandbox) => {
  const script =
    'set -e; cat /dev/stdin; echo one > /dev/stderr; echo two > /dev/stdout; echo three | command -p tee /dev/stderr';
  const p = project({
    config: { checks: [`${script}; ${CHECK}`], sandbox },
    agent: (a) => (a.sh(a.call === 1 ? 'echo four > broken' : 'rm broken'), a.finish()),
  });
  p.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.calls()[1].brief).toContain('one\ntwo\nthree\nthree\nfour');
});
