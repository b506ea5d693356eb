import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../support/project.js';

const SPEC = '# Login\n\n## Acceptance criteria\n\n- AC1: It works.\n- AC2: It locks.\n';
const NOTES = { 'notes.md': 'Lock after {{five}} tries & <then> wait.\n' };

test('--from drafts a spec from notes, under a name made from the topic', async () => {
  const p = project({ files: NOTES, data: SPEC, agent: (a, text) => a.write('specs/user-login.md', text) });
  const run = await p.run(['spec', '../User Login', '--from', 'notes.md']);
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toContain('Wrote specs/user-login.md, with 2 acceptance criteria.');
  expect(p.read('specs/user-login.md')).toBe(SPEC);
  expect(p.calls()).toMatchObject([{ role: 'spec', brief: expect.stringContaining(NOTES['notes.md']) }]);
});

test('an existing spec is refined under its own name, with its earlier text kept and lost criteria named', async () => {
  const p = project({
    files: { ...NOTES, 'specs/Login.md': SPEC },
    agent: () => '```markdown\n# Login\n\n- AC1: It works.\n- AC3: It waits.\n```',
  });
  const run = await p.run('spec login --from notes.md');
  const earlier = /earlier text is at (.*)/.exec(run.stderr)[1];
  onTestFinished(() => rmSync(dirname(earlier), { recursive: true }));
  expect(p.calls()[0].brief).toContain('Read it first, and refine it');
  expect(p.read('specs/Login.md')).toBe('# Login\n\n- AC1: It works.\n- AC3: It waits.\n');
  expect(readFileSync(earlier, 'utf8')).toBe(SPEC);
  expect(run.stderr).toContain('These criteria are gone: AC2.');
});

test('an engine that fails halfway leaves the spec as it was, and one that writes nothing is a failure', async () => {
  const p = project({
    files: { ...NOTES, 'specs/login.md': SPEC },
    agent(a) {
      if (a.call > 1) return 'Which login do you mean?';
      a.write('specs/login.md', '# Half');
      return a.fail('authentication_failed', 'Not logged in');
    },
  });
  expect(await p.run('spec login --from notes.md')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not logged in'),
  });
  const silent = await p.run('spec other --from notes.md');
  expect(silent.code).toBe(1);
  expect(silent.stderr).toContain('No spec was written');
  expect(p.git('status', '--porcelain')).toBe('');
});
