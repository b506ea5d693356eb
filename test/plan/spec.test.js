import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { criteriaOf, specExcerpt } from '../../src/plan/spec.ts';

describe('criteriaOf', () => {
  test.each([
    '- AC1: It locks',
    '* **AC1** It locks',
    '+ **AC-1:** It locks',
    '- **AC1**: It locks',
    '- **AC1: It locks**',
    '- [ ] AC01. It locks',
    '1. `AC1` — It locks',
    '• [AC 1] It locks',
    '> ac1) It locks',
    'AC1 It locks',
    'AC1:It locks',
    '### AC1 - It locks',
    '### AC1\n\nIt locks\n\n## Notes',
    '| AC1 | It locks |\n| other | row |',
    '| **AC-1** | It locks |',
    '|AC1|It locks|',
    '- It locks (AC1)',
    '- AC1: It\n  locks\n- Another item',
    '**AC1.** It\nlocks\n\nAnother paragraph',
  ])('reads %j', (form) => {
    const text = `\uFEFF# Login\n\n${form}\n`.replaceAll('\n', '\r\n');
    expect(criteriaOf(text)).toEqual([{ id: 'AC1', text: 'It locks', line: 3 }]);
  });

  test.each(['-\u00a0AC2: Two', '- AC2:\u00a0Two', '-\u202fAC\u00a02\u00a0: Two', '- \u200bAC2: Two'])(
    'reads an unusual space as a plain one: %j',
    (second) => expect(criteriaOf(`- AC1: One\n${second}\n`).map(({ text }) => text)).toEqual(['One', 'Two']),
  );

  test('passes over mentions, repeats, code and comments', () => {
    const text = [
      'The hard one is',
      'AC2 because of time zones.',
      '- AC1 and AC2 share a table.',
      '- AC1-AC2 are urgent. AC3 is not.',
      '- ACME1: a customer',
      '```\n- AC7: example\n```',
      '<!--\n- AC8: dropped\n-->',
      '- AC1: One',
      '- AC2: Two',
      '  - AC2.1: Part',
      '- AC10: Ten',
      '\n| AC1 | one.test.js |',
    ].join('\n');
    expect(criteriaOf(text).map(({ id, text }) => `${id} ${text}`)).toEqual([
      'AC1 One',
      'AC2 Two',
      'AC2.1 Part',
      'AC10 Ten',
    ]);
  });
});

describe('specExcerpt', () => {
  const criteria = Array.from({ length: 200 }, (_, at) => `- AC${at + 1}: Rule ${at + 1}\n  - detail ${at + 1}.`);
  const spec = `# Login\n\nWhy it matters.\n\n${'Background 🙂. '.repeat(300)}\n\n${criteria.join('\n')}\n`;

  test('gives a spec that fits whole', () => {
    expect(specExcerpt(spec, ['AC2'], spec.length)).toBe(spec);
  });

  test('keeps the opening and the cited criteria of one that does not, and says so', () => {
    const excerpt = specExcerpt(spec, ['ac-150', 'AC7', 'AC999'], 600);
    expect(excerpt).toMatch(/^# Login\n\nWhy it matters\./);
    expect(excerpt).toContain(`${criteria[6]}\n${criteria[149]}`);
    expect(excerpt).toMatch(/was cut.*$/);
  });

  test('lets no long criterion crowd out another', () => {
    const excerpt = specExcerpt(`# T\n\n- AC1: ${'long '.repeat(500)}\n- AC2: short`, ['AC1', 'AC2'], 300);
    expect(excerpt).toMatch(/# T\n\n- AC1: long.*…\n- AC2: short\n/);
  });

  test('keeps to any limit without splitting a character', () => {
    const cited = fc.array(fc.nat(210).map((number) => `AC${number}`));
    const property = fc.property(cited, fc.nat(9000), (ids, maxChars) => {
      const excerpt = specExcerpt(spec, ids, maxChars);
      expect(excerpt.length).toBeLessThanOrEqual(maxChars);
      expect(excerpt.isWellFormed()).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
