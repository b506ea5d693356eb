import { expect, test } from 'vitest';
import { PLAN, planOf } from '../support/project.js';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';

const script = ['T1', 'T2'].map((id) => ({
  match: `# Your task: ${id}`,
  steps: [
    { shell: `echo $VRALPHY_WORKER > ${id}.worker && vralphy ask "Name for ${id}?" > ${id}.txt` },
    { shell: `sed -i 's/\\[ \\] ${id}/[x] ${id}/' ${PLAN} && git status --short` },
    { say: 'Done.' },
  ],
}));

async function twoTasks(engine) {
  const config = JSON.stringify({ engine, checks: ['true'] });
  return realProject(engine, { files: { [PLAN]: planOf('One', 'Two'), '.vralphy/config.json': config }, script });
}

async function buildAndAnswer(p, args, ids) {
  const running = p.run(args);
  for (const id of ids) await expect.poll(() => running.text.output).toContain(`Name for ${id}?`);
  for (const id of ids) await p.run(`tasks answer ${id} ${id}-name`);
  const run = await running;
  expect(run.code, run.output).toBe(0);
  expect(ids.map((id) => p.read(`${id}.txt`))).toEqual(ids.map((id) => `${id}-name\n`));
  return run;
}

test.each(ENGINE_NAMES)('two workers build in their worktrees on %s, and each asks and is answered', async (engine) => {
  const p = await twoTasks(engine);
  const { stdout } = await buildAndAnswer(p, 'build --parallel 2', ['T1', 'T2']);
  // OpenCode opens its database before it sets a busy timeout, so one of two that start together may fail at once and
  // be started again. That reaches no model and uses no attempt.
  expect(stdout).toMatch(engine === 'opencode' ? /2 verified/ : /2 verified.* 2 engine calls/);
  expect(stdout).not.toContain('rejected');
  expect(p.requests).toHaveLength(6);
  expect([p.read('T1.worker'), p.read('T2.worker')].sort()).toEqual(['1\n', '2\n']);
  expect(p.git('status', '--porcelain')).toBe('');
});

test("a question gets out of Codex's own sandbox", async () => {
  await buildAndAnswer(await twoTasks('codex'), 'build 1 --sandbox off', ['T1']);
});
