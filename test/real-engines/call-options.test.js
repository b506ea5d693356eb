import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { engineForCommand } from '../../src/engines/custom/custom.ts';
import { engineNamed } from '../../src/engines/registry.ts';
import { run } from '../engines/stand-in.js';
import { ENGINE_NAMES, startEngine } from '../support/real-engines.js';
import { scratch } from '../support/scratch.js';

const AS_WRITTEN = {
  claude: 'claude -p --dangerously-skip-permissions',
  codex: 'codex exec --skip-git-repo-check -s workspace-write',
  opencode: 'opencode run --auto --title t',
};
const DENIED = { claude: ['Bash', /^Bash$/], codex: ['Task', /spawn_agent/], opencode: ['Bash', /^bash$/] };
const access = { kind: 'project', readOnly: [] };

async function placeFor(name, script) {
  const base = scratch({ 'repo/README.md': '' });
  const cwd = join(base, 'repo');
  const { env, requests, close } = await startEngine(name, { home: join(base, 'home'), repo: cwd, script });
  onTestFinished(close);
  return { place: { cwd, env }, requests };
}

test.each(ENGINE_NAMES)(
  '%s, run as written, goes on in its session at the price of each call, and can lose a tool',
  async (name) => {
    const { place, requests } = await placeFor(name, [{ steps: [{ shell: 'touch made' }, { say: 'one' }] }]);
    const first = await run(engineForCommand(AS_WRITTEN[name].split(' ')), place, {
      prompt: 'FIRST',
      call: { access },
    });
    expect(first).toMatchObject({ failure: null, text: 'one', session: { engine: name } });
    expect(existsSync(join(place.cwd, 'made'))).toBe(true);

    // Less than the session has cost by now, and more than one request does.
    const remaining = { usd: first.usage.costUsd && first.usage.costUsd * 0.9, tokens: null };
    const [tool, named] = DENIED[name];
    const call = { access, remaining, resume: first.session, permissionMode: 'yolo', deniedTools: [tool, 'WebSearch'] };
    const second = await run(engineNamed(name), place, { prompt: 'SECOND', call });
    expect(second).toMatchObject({ failure: null, session: { id: first.session.id } });
    expect(JSON.stringify(requests.at(-1).body)).toMatch(/FIRST.*SECOND/);
    expect(second.usage.tokens).toBe(first.usage.tokens / 2);
    if (first.usage.costUsd) expect(second.usage.costUsd).toBeCloseTo(first.usage.costUsd / 2, 5);
    // Codex still offers the tools that a session began with.
    if (name === 'codex') {
      const fresh = await run(engineNamed(name), place, { call: { access, deniedTools: call.deniedTools } });
      expect(fresh.failure).toBeNull();
    }
    const hasTool = ({ tools }) => tools.some((each) => named.test(each));
    expect([hasTool(requests[0]), hasTool(requests.at(-1))]).toEqual([true, false]);
  },
);

test.each([
  ['acceptEdits', ['edited']],
  ['bypassPermissions', ['edited', 'ran', '../outside']],
])('claude in %s makes %j', async (permissionMode, made) => {
  const steps = [
    { write: 'edited', text: 'x' },
    { shell: `node -e 'fs.writeFileSync("ran", "")'` },
    { write: '../outside', text: 'x' },
  ];
  const { place } = await placeFor('claude', [{ steps }]);
  await run('claude', place, { call: { access, permissionMode } });
  expect(['edited', 'ran', '../outside'].filter((path) => existsSync(join(place.cwd, path)))).toEqual(made);
});
