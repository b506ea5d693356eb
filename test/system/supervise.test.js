import { afterEach, describe, expect, test, vi } from 'vitest';
import { abortWhenReady, bundle, isRunning, node, PATH, run, sh, start } from './children.js';

const FOREVER = 'while :; do sleep 0.05; done';
const MINUTE = 60_000;

/** Starts a sleeper with these spawn options, prints its pid and `ready`, then exits or stays. */
function leaving(options, { stay = false } = {}) {
  return node(`
    const child = require('child_process').spawn('/bin/sleep', ['600'], { stdio: 'inherit', ...${JSON.stringify(options)} });
    console.log(child.pid + '\\nready');
    ${stay ? '' : 'child.unref();'}`);
}

test('delivers input, lines, tails and the exit code', async () => {
  const lines = { stdout: [], stderr: [] };
  const input = 'a\u2028b\r\n\nlast';
  const exit = await run(sh('cat; echo no >&2; exit 4'), { input, onLine: (line, stream) => lines[stream].push(line) });
  expect(lines).toEqual({ stdout: ['a\u2028b\r', '', 'last'], stderr: ['no'] });
  expect(exit).toMatchObject({ exitCode: 4, endedBy: 'itself', stdoutTail: input, stderrTail: 'no\n' });
});

test('closes stdin, and does not mind unread input', async () => {
  expect((await run(sh('cat'))).exitCode).toBe(0);
  expect((await run(sh('true'), { input: 'x'.repeat(2e6) })).exitCode).toBe(0);
});

test.each([{ file: 'no-such-program' }, { cwd: '/no/such/folder' }, { args: ['x'.repeat(3e6)] }])(
  'says why a command could not start (%#)',
  async (flaw) => {
    expect(await run(sh('', flaw))).toMatchObject({
      endedBy: 'not-found',
      stderrTail: expect.stringMatching(/ENOENT|E2BIG/),
    });
  },
);

test('starts nothing after an abort', async () => {
  expect(await run(sh('echo ran'), { signal: AbortSignal.abort() })).toMatchObject({
    endedBy: 'abort',
    stdoutTail: '',
  });
});

test('stops with the chosen signal, and keeps the last words', async () => {
  const exit = await abortWhenReady(sh(`trap "echo bye; exit 5" INT; echo ready; ${FOREVER}`), {
    stopSignal: 'SIGINT',
  });
  expect(exit).toMatchObject({ endedBy: 'abort', exitCode: 5, stdoutTail: 'ready\nbye\n' });
});

test('ends the command and rejects when a line handler throws', async () => {
  let pid;
  const onLine = (line) => {
    pid = line;
    throw new Error('bad line');
  };
  await expect(run(sh(`echo $$; ${FOREVER}`), { onLine })).rejects.toThrow('bad line');
  expect(isRunning(pid)).toBe(false);
});

describe('leaves nothing alive', () => {
  test.each([
    ['a child that holds the pipes', () => run(leaving({}))],
    ['an orphan in its own session', () => run(leaving({ detached: true }))],
    ['an orphan with no environment', () => run(leaving({ env: {} }))],
    ['a child with neither', () => abortWhenReady(leaving({ detached: true, env: {} }, { stay: true }))],
    ['a child that ignores SIGTERM', () => run(sh('trap "" TERM; sleep 600 & echo $!'))],
    ['a command that ignores SIGTERM', () => abortWhenReady(sh(`trap "" TERM; echo $$; echo ready; ${FOREVER}`))],
  ])('%s', async (_, scenario) => {
    const pid = Number.parseInt((await scenario()).stdoutTail);
    expect(pid).toBeGreaterThan(0);
    expect(isRunning(pid)).toBe(false);
  });

  test.runIf(process.platform === 'linux')('a daemon that is still starting when the command exits', async () => {
    for (let round = 0; round < 40; round++) {
      const { stdoutTail } = await run(sh('setsid sleep 600 & echo $!'));
      expect(isRunning(Number(stdoutTail))).toBe(false);
    }
  });

  test('what a vralphy inside the command had started', async () => {
    const inner = bundle(`
      import { supervise } from 'src/system/supervise.ts';
      const command = { file: 'sh', args: ['-c', 'echo $$; exec sleep 600'], cwd: '/', env: process.env };
      const onLine = (pid) => process.stdout.write(pid, () => process.exit());
      await supervise(command, { signal: new AbortController().signal, timeoutMs: 0, idleMs: 0, onLine });`);
    const { stdoutTail } = await run({ file: process.execPath, args: [inner], cwd: '/', env: { PATH } });
    expect(stdoutTail).toMatch(/^\d+$/);
    expect(isRunning(stdoutTail)).toBe(false);
  });

  test('but spares strangers and other calls', async () => {
    const first = run(sh('true'));
    const stranger = start('sleep', ['600']);
    const controller = new AbortController();
    const second = run(sh('sleep 600'), { signal: controller.signal });
    await first;
    controller.abort();
    expect((await second).endedBy).toBe('abort');
    expect(isRunning(stranger.pid)).toBe(true);
  });
});

describe('time limits', () => {
  afterEach(() => vi.useRealTimers());

  /** Starts a silent command under a fake clock. `pass` moves that clock. */
  async function silentCommand(limits) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    let exit;
    const control = await new Promise((resolve) => {
      exit = run(sh('echo; exec sleep 600'), { ...limits, onLine: (_line, _stream, given) => resolve(given) });
    });
    const pass = async (ms) => {
      await Promise.resolve();
      vi.advanceTimersByTime(ms);
    };
    const ending = async () => {
      vi.useRealTimers();
      return (await exit).endedBy;
    };
    return { control, pass, ending };
  }

  test('silence reaches the idle limit', async () => {
    const { pass, ending } = await silentCommand({ idleMs: 30 * MINUTE, timeoutMs: 120 * MINUTE });
    await pass(30 * MINUTE);
    expect(await ending()).toBe('idle');
  });

  test('progress puts off the idle limit, but not the timeout', async () => {
    const { control, pass, ending } = await silentCommand({ idleMs: 30 * MINUTE, timeoutMs: 80 * MINUTE });
    for (let step = 0; step < 4; step++) {
      control.progress();
      await pass(20 * MINUTE);
    }
    expect(await ending()).toBe('timeout');
  });

  test('a command that lingers after its result ends as quiet, not idle', async () => {
    const { control, pass, ending } = await silentCommand({ idleMs: 2000 });
    control.endAfterQuiet(10_000);
    await pass(10_000);
    expect(await ending()).toBe('quiet');
  });

  test('the quiet limit is put off by progress, and can be cancelled', async () => {
    const { control, pass, ending } = await silentCommand({ idleMs: MINUTE });
    control.endAfterQuiet(10_000);
    await pass(9000);
    control.progress();
    await pass(9000);
    control.endAfterQuiet(null);
    await pass(MINUTE);
    expect(await ending()).toBe('idle');
  });
});
