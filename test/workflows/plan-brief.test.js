import { expect, test } from 'vitest';
import { planBrief } from '../../src/workflows/plan-brief.ts';

test('the list of unplanned criteria is capped, and never crowds out the stale ones', () => {
  const gap = (status) => (_, at) => ({ name: `specs/${status}.md#AC${at}`, text: 'long '.repeat(500), status });
  const gaps = [...Array.from({ length: 1000 }, gap('unplanned')), ...Array.from({ length: 1 }, gap('stale'))];
  const brief = planBrief({ prompt: '', planFile: 'p', specs: [], checks: [], nextId: 1, pass: 1, problems: [], gaps });
  expect(brief).toMatch(/stale\.md#AC0.*and 970 more/s);
  expect(brief.length).toBeLessThan(8000);
});
