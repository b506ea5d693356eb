import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keepAwake } from '../../src/system/keep-awake.ts';
import { endLeftoverProcesses } from '../../src/system/processes/leftovers.ts';
import { processTable } from '../../src/system/processes/table.ts';
import { ProcessTree } from '../../src/system/processes/tree.ts';
import { lastSignOfLife } from '../../src/system/pulse.ts';
import { startWatchdog } from '../../src/system/watchdog.ts';
import { scratch } from '../support/scratch.js';
import { bundle, isRunning, start } from './children.js';

const RUN = `
  import { capture } from 'src/system/capture.ts';
  import { supervise } from 'src/system/supervise.ts';
  import { startWatchdog } from 'src/system/watchdog.ts';
  const [runId, cwd] = process.argv.slice(2);
  const sh = (script) => ({ file: 'sh', args: ['-c', script], cwd, env: { ...process.env, VRALPHY_RUN_ID: runId } });
  const watchdog = startWatchdog({ runId, pulseFile: cwd + '/pulse' });
  const daemon = await capture(sh('sleep 600 & echo $!'));
  console.log(daemon.stdout.trim());
  if (process.env.STOP) await watchdog.stop();
  else {
    // git removes its lock without a child. The rm that does it here must not be ended as one more leftover process.
    const cleanUp = 'clean() { trap "" TERM; rm index.lock; exit; }; trap clean TERM';
    void capture(sh('exec 2>&-; ' + cleanUp + '; touch index.lock; while :; do sleep 0.05; done'));
    const limits = { signal: new AbortController().signal, timeoutMs: 0, idleMs: 0 };
    await supervise(sh('echo $$; exec env -i sleep 600'), { ...limits, onLine: (pid) => console.log(pid) });
  }`;

test("when vralphy is killed, the run's processes end, git cleans up, and the time is recorded", async () => {
  const cwd = scratch();
  const vralphy = start(process.execPath, [bundle(RUN), randomUUID(), cwd]);
  const pids = [await vralphy.nextLine(), await vralphy.nextLine()];
  await expect.poll(() => existsSync(join(cwd, 'index.lock'))).toBe(true);
  process.kill(-Number(vralphy.pid), 'SIGKILL');
  await expect.poll(() => pids.some(isRunning) || existsSync(join(cwd, 'index.lock'))).toBe(false);
  expect(lastSignOfLife(join(cwd, 'pulse'))).toEqual({ at: statSync(join(cwd, 'pulse')).mtimeMs, isExact: true });
});

test('a stopped watchdog lets vralphy exit, and ends nothing', async () => {
  const runId = randomUUID();
  const vralphy = start(process.execPath, [bundle(RUN), runId, scratch()], { STOP: '1' });
  expect(await vralphy.exited).toBe(0);
  expect(await endLeftoverProcesses(runId)).toBe(1);
});

test('a living run pulses, and may have lived until its next pulse', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const pulseFile = join(scratch(), 'run/pulse');
  expect(lastSignOfLife(pulseFile)).toBeNull();
  const watchdog = startWatchdog({ runId: randomUUID(), pulseFile });
  utimesSync(pulseFile, 100, 100);
  expect(lastSignOfLife(pulseFile)).toEqual({ at: 103_000, isExact: false });
  vi.advanceTimersByTime(3000);
  expect(statSync(pulseFile).mtimeMs).toBeGreaterThan(100_000);
  await watchdog.stop();
});

test('the watchdog has exited by the time that it is stopped', async () => {
  const runId = randomUUID();
  const watchdog = startWatchdog({ runId, pulseFile: join(scratch(), 'pulse') });
  const listing = execFileSync('ps', ['axww', '-o', 'pid=', '-o', 'command='], { encoding: 'utf8' });
  const pid = Number.parseInt(listing.split('\n').find((line) => line.includes(runId)));
  await watchdog.stop();
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test("leftover processes are that run's alone, and never the caller or its ancestors", async () => {
  const runId = randomUUID();
  const [leftover, stranger] = [runId, `${runId}2`].map((id) => start('sleep', ['600'], { VRALPHY_RUN_ID: id }));
  const program = bundle(`
    import { endLeftoverProcesses } from 'src/system/processes/leftovers.ts';
    console.log(await endLeftoverProcesses(process.env.VRALPHY_RUN_ID));`);
  const caller = start('sh', ['-c', '"$@"; echo spared', 'sh', process.execPath, program], { VRALPHY_RUN_ID: runId });
  expect([await caller.nextLine(), await caller.nextLine()]).toEqual(['1', 'spared']);
  expect([leftover.pid, stranger.pid].map(isRunning)).toEqual([false, true]);
});

/** A stand-in for systemd-inhibit, which notes its pid and runs the command after its options. */
function inhibitor() {
  const folder = scratch({ 'systemd-inhibit': '#!/bin/sh\necho $$ > "$0.pid"; shift 3; exec "$@"' });
  const pidFile = join(folder, 'systemd-inhibit.pid');
  const pid = () => Number(existsSync(pidFile) && readFileSync(pidFile, 'utf8'));
  return { env: { PATH: folder }, holds: () => pid() > 0 && isRunning(pid()) };
}

test('the machine is kept awake until release', async () => {
  const { env, holds } = inhibitor();
  const awake = keepAwake(env);
  await expect.poll(holds).toBe(true);
  awake.release();
  await expect.poll(holds).toBe(false);
});

test('the machine may sleep again once vralphy is killed', async () => {
  const { env, holds } = inhibitor();
  const program = bundle(
    `import { keepAwake } from 'src/system/keep-awake.ts'; keepAwake(process.env); process.stdin.resume();`,
  );
  const vralphy = start(process.execPath, [program], env);
  await expect.poll(holds).toBe(true);
  vralphy.kill('SIGKILL');
  await expect.poll(holds).toBe(false);
});

test.each([{}, { caffeinate: '#!/no/such/interpreter' }])('keeping awake fails silently (%#)', (files) => {
  expect(() => keepAwake({ PATH: scratch(files) }).release()).not.toThrow();
});

test('the grace before a kill starts when a process is asked to end, however long it took to find', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const slow = start('sh', ['-c', 'trap "read line; exit 7" TERM; echo ready; read line'], { SLOW: 'yes' });
  await slow.nextLine();
  let scans = 0;
  function list() {
    if (++scans === 1) vi.advanceTimersByTime(2000);
    if (scans === 3) slow.stdin.end('\n');
    return processTable.all().filter(({ pid }) => pid === slow.pid);
  }
  await new ProcessTree(list, (variable) => variable === 'SLOW=yes').end();
  expect(await slow.exited).toBe(7);
});
