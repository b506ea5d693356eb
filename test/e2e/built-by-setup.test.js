import { expect, test } from 'vitest';
import { planOf, project } from '../support/project.js';

test('the checks get what set-up builds from the work, and not from earlier code', async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    files: { '.gitignore': 'dist\n', 'src/a.txt': 'good\n', 'src/b.txt': 'good\n' },
    config: { setup: 'mkdir -p dist && cp src/* dist', checks: ['cat dist/b.txt && ! grep -r bad dist'] },
    agent(a) {
      if (a.task === 'T1') a.write('src/a.txt', a.attempt === 1 ? 'bad\n' : 'better\n');
      else if (a.attempt === 1) a.fs.rmSync('src/b.txt');
      else a.write('src/b.txt', 'better\n');
      a.finish();
    },
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.calls().map(({ task }) => task)).toEqual(['T1', 'T1', 'T2', 'T2']);
  expect(p.read('src/a.txt') + p.read('src/b.txt')).toBe('better\nbetter\n');
});
