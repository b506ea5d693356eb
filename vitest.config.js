import { readFileSync, statfsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** No test asserts on speed, so a limit only has to end a hang, and must hold on a machine that is busy. */
const PATIENCE_MS = 120_000;
const SLOWEST_FIRST = [/test\/package\//, /contract|crashes|\/method\./, /test\/real-engines\//, /test\/e2e\//, /./];

/** The short files come last, to keep every core busy until the end. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => SLOWEST_FIRST.findIndex((pattern) => pattern.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

/** Scratch repositories cost less in memory. A container's `/dev/shm` is often small, and may not run programs. */
function inMemory() {
  const mounts = process.platform === 'linux' ? readFileSync('/proc/mounts', 'utf8') : '';
  const options = [...mounts.matchAll(/^\S+ \/dev\/shm tmpfs (\S+)/gm)].at(-1)?.[1];
  if (!options || options.includes('noexec')) return {};
  const { bavail, bsize } = statfsSync('/dev/shm');
  return bavail * bsize > 4 * 2 ** 30 ? { TMPDIR: '/dev/shm' } : {};
}
const env = inMemory();

const project = (name, settings) => ({
  test: {
    name,
    isolate: false,
    testTimeout: 3 * PATIENCE_MS,
    hookTimeout: 3 * PATIENCE_MS,
    expect: { poll: { timeout: PATIENCE_MS, interval: 25 } },
    ...settings,
  },
});
const globalSetup = 'test/support/build-cli.js';

export default defineConfig({
  test: {
    // Tests also wait, for a grace period or a poll.
    maxWorkers: availableParallelism() + 2,
    sequence: { sequencer: SlowestFirst },
    projects: [
      project('unit', { include: ['test/**/*.test.js'], exclude: ['test/e2e/**', 'test/real-engines/**'], env }),
      project('e2e', { include: ['test/e2e/**/*.test.js'], globalSetup, env }),
      // Codex's sandbox has a `/dev` of its own.
      project('real-engines', { include: ['test/real-engines/*.test.js'], globalSetup }),
    ],
  },
});
