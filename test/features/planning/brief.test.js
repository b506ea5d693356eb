import { expect, test } from 'vitest';
import { planBrief } from '../../../src/features/planning/brief.ts';

test('the list of unplanned criteria is capped, and never crowds out the stale ones', () => {
  const gap = (status) => (_, at) => ({ path: `specs/${status}.md`, id: `AC${at}`, status });
  const gaps = [...Array.from({ length: 5000 }, gap('unplanned')), ...Array.from({ length: 1 }, gap('stale'))];
  const brief = planBrief({
    prompt: '',
    planFile: 'p',
    specs: [],
    checks: [],
    nextId: 1,
    pass: 1,
    problems: [],
    changes: [],
    gaps,
  });
  expect(brief).toMatch(/stale\.md#AC0\n.*unplanned\.md#AC0,AC1,AC2,/s);
  expect(brief.length).toBeLessThan(8000);
});
