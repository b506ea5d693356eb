import { expect, test } from 'vitest';
import { PLAN, planOf } from '../support/project.js';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';

const script = ['T1', 'T2'].map((id) => ({
  match: `# Your task: ${id}`,
  steps: [
    { shell: `echo $VRALPHY_WORKER > ${id}.txt && sed -i 's/\\[ \\] ${id}/[x] ${id}/' ${PLAN} && git status --short` },
    { say: 'Done.' },
  ],
}));

test.each(ENGINE_NAMES)('two workers build in their worktrees on %s', async (engine) => {
  const config = JSON.stringify({ engine, checks: ['true'] });
  const p = await realProject(engine, {
    files: { [PLAN]: planOf('One', 'Two'), '.vralphy/config.json': config },
    script,
  });
  const run = await p.run('build --parallel 2');
  expect(run.code, run.output).toBe(0);
  // OpenCode opens its database before it sets a busy timeout. Of two that start together, one may fail to start.
  expect(run.stdout).toMatch(engine === 'opencode' ? /2 verified.* [23] engine calls/ : /2 verified.* 2 engine calls/);
  expect(p.requests).toHaveLength(4);
  expect(run.stdout).not.toContain('rejected');
  expect([p.read('T1.txt'), p.read('T2.txt')].sort()).toEqual(['1\n', '2\n']);
  expect(p.git('status', '--porcelain')).toBe('');
});
