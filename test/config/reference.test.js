import { expect, test } from 'vitest';
import * as z from 'zod';
import { jsonSchema, referenceTable } from '../../src/config/reference.ts';

test('the JSON Schema takes what the loader takes, and describes each key', () => {
  const schema = JSON.parse(JSON.stringify(jsonSchema()));
  const fits = (config) => z.fromJSONSchema(schema).safeParse(config).success;
  const valid = { timeout: '2h', idleTimeout: 0, checks: ['a', { run: 'b', retries: 1 }], fallback: ['codex'] };
  expect([{}, valid].map(fits)).toEqual([true, true]);
  expect([{ nope: 1 }, { push: 'yes' }, { engine: 5 }, { checks: [{}] }].filter(fits)).toEqual([]);
  expect(schema.properties.timeout).toMatchObject({
    default: '2h',
    description: expect.stringContaining('engine call'),
  });
  expect(schema.properties.reviewEngine.default).toBeUndefined();
});

test("the table gives each key's flag, variable, default and choices", () => {
  const table = referenceTable();
  expect(table).toContain('| `idleTimeout` | `--idle-timeout` | `VRALPHY_IDLE_TIMEOUT` | `30m` |');
  expect(table).toContain('| `skillsDir` | `--skills` | `VRALPHY_SKILLS_DIR` |  |');
  expect(table).toContain('| `checks` |  |  | `[]` |');
  expect(table).toContain('One of `auto`, `on`, `off`.');
});
