import { expect, test } from 'vitest';
import { PLAN } from '../support/project.js';
import { realProject } from '../support/real-project.js';

const FILES = { [PLAN]: '# Plan\n\n- [ ] T1 One\n', '.vralphy/config.json': '{ "checks": ["true"] }' };
const STEPS = [
  { shell: 'vralphy ask "Red or blue?" > heard.txt' },
  { shell: `sed -i 's/\\[ \\]/[x]/' ${PLAN}` },
  { say: 'Done.' },
];

// With vralphy's sandbox off, Codex uses its own.
test.each([
  ['claude', 'auto'],
  ['codex', 'off'],
  ['opencode', 'auto'],
])('an agent on %s asks and is answered, with the sandbox %s', async (engine, sandbox) => {
  const p = await realProject(engine, { files: FILES, script: [{ match: '# Your task: T1', steps: STEPS }] });
  const running = p.run(`build --engine ${engine} --sandbox ${sandbox}`);
  await expect.poll(() => running.text.output).toContain('Red or blue?');
  await p.run('tasks answer T1 Blue');
  const { code, output } = await running;
  expect(code, output).toBe(0);
  expect(p.read('heard.txt')).toBe('Blue\n');
});
