import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const files = { '.gitignore': '.env\n', '.env': 'TOKEN=abc123def456\n' };
const copiesOfEnv = (p) =>
  [join(p.home, '.local'), p.path('.git')]
    .flatMap((folder) => readdirSync(folder, { recursive: true }))
    .filter((path) => path.includes('.env'));

async function expectCleanupToKeep(p, file) {
  expect(copiesOfEnv(p)).not.toEqual([]);
  const run = await p.run('cleanup --force');
  expect(run.code, run.output).toBe(0);
  expect(copiesOfEnv(p)).toEqual([]);
  expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(p.git('show', `${/refs\/vralphy\S+/.exec(run.output)[0]}:${file}`)).toBe('T1');
  expect(p.read('.env')).toBe(files['.env']);
}

test("cleanup removes the workers' worktrees with their copies of .env, and names partial work", async () => {
  const p = project({ files, agent: (a) => a.write('half.js') });
  await p.run('build 1');
  await expectCleanupToKeep(p, 'half.js');
});

test('it keeps the work that a killed run left in one', async () => {
  const p = project({ files, agent: (a) => (a.write('half.js'), a.hang()) });
  const running = p.run('build');
  await p.waitFor('hanging');
  running.child.kill('SIGKILL');
  await running;
  await expectCleanupToKeep(p, 'half.js');
});
