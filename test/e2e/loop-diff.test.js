import { expect, test } from 'vitest';
import { listing } from '../support/listing.js';
import { project } from '../support/project.js';

test("a loop's diff is a patch, whatever program the user has git show files through", async () => {
  const p = project();
  p.write({ '.git/info/attributes': '*.txt diff=numbered\n' });
  p.git('config', 'diff.numbered.textconv', 'cat -n');
  expect((await p.run('build 1 --worktree')).code).toBe(0);
  const [{ id }] = (await listing(p, 'loops')).loops;
  expect((await listing(p, `loops diff ${id}`)).diff).toMatch(/^\+T1$/m);
});
