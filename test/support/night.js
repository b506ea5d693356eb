// Additions to `project.js` for runs that wait, change engines or meet the sandbox.
import { copyFileSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const preloading = (name) => ({ NODE_OPTIONS: `--require "${fileURLToPath(new URL(name, import.meta.url))}"` });

/** An environment in which waits take no time. An engine that is to hang first signals `stuck-` and its pid. */
export const SKIP_TIME = preloading('skip-time.cjs');

/** How many steps lie between one kill and the next, in a test that can kill at each. `KILL_STRIDE=1` skips none. */
export const killStride = (usual) => Number(process.env.KILL_STRIDE ?? usual);

export const killedAt = (step, kind) => ({ ...preloading('kill-at.cjs'), KILL_AT: step, KILL_STEPS: kind });

/** Installs the project's fake engine as `codex` too. Its script can tell, since the first argument is then `exec`. */
export function withCodex(p) {
  copyFileSync(join(p.bin, 'claude'), join(p.bin, 'codex'));
  return p;
}

export const enginesCalled = (p) => p.calls().map(({ args }) => (args[0] === 'exec' ? 'codex' : 'claude'));

export const eventsOf = async (p, ...types) => (await p.journal()).filter(({ type }) => types.includes(type));

/** A folder that the sandbox does not leave writable, as it does the temporary ones. */
export function lastingFolder() {
  const isTemporary = (path) => ['/tmp', '/var/tmp', tmpdir()].some((folder) => path.startsWith(folder));
  const modules = realpathSync(fileURLToPath(new URL('../../node_modules', import.meta.url)));
  const folder = mkdtempSync(join(isTemporary(modules) ? homedir() : modules, '.vralphy-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
