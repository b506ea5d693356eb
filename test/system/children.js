import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { supervise } from '../../src/system/supervise.ts';
import { scratch } from '../support/scratch.js';

const SOURCE = fileURLToPath(new URL('../../src', import.meta.url));
export const PATH = '/usr/bin:/bin';

export const sh = (script, more = {}) => ({ file: 'sh', args: ['-c', script], cwd: '/', env: { PATH }, ...more });
export const node = (script, more = {}) => ({ ...sh('', more), file: process.execPath, args: ['-e', script] });

export function run(command, supervision = {}) {
  return supervise(command, { signal: new AbortController().signal, timeoutMs: 0, idleMs: 0, ...supervision });
}

/** Supervises a command, and aborts it once it has printed `ready`. */
export function abortWhenReady(command, supervision = {}) {
  const controller = new AbortController();
  const onLine = (line) => line === 'ready' && controller.abort();
  return run(command, { signal: controller.signal, onLine, ...supervision });
}

export function isRunning(pid) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

/** Bundles a program, with the reaper beside it, and gives its path. It imports the source from `src/`. */
export function bundle(program) {
  const folder = scratch({ 'package.json': '{"type":"module"}', 'source.js': program });
  buildSync({
    entryPoints: { program: join(folder, 'source.js'), reaper: join(SOURCE, 'reaper-main.ts') },
    outdir: folder,
    alias: { src: SOURCE },
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "import { createRequire as from } from 'node:module'; const require = from(import.meta.url);" },
  });
  return join(folder, 'program.js');
}

/** Starts a process in its own session that is killed when the test ends. `nextLine()` reads its output. */
export function start(file, args, env = {}) {
  const child = spawn(file, args, { env: { PATH, ...env }, detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => child.kill('SIGKILL'));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = new Promise((resolve) => child.once('exit', resolve));
  return Object.assign(child, { exited, nextLine: async () => (await lines.next()).value });
}
