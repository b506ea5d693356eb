import { expect, test } from 'vitest';
import { specOverview } from '../../../src/features/build/spec-overview.ts';

const TASK = '- [ ] T1 Set up the project';
const filler = (at) => ({
  path: `specs/feature-${at}.md`,
  text: `# Feature ${at}\n\nPeople like feature ${at}.\n\n${Array.from({ length: 12 }, (_, n) => `- AC${n}: Asking ${n} times for \`thing-${at}\` gives 200.`).join('\n')}\n`,
});
const SERVER = {
  path: 'specs/zz-server.md',
  text: `\uFEFF# Server\r\n\r\nIt serves notes.\r\n\r\n${'People will like it a lot. '.repeat(600)}The API listens on\r\nport 4310. Nobody minds.\r\n\r\n* Notes are stored in the file that \`NOTES_FILE\` names.\r\n`,
};

test('specs that fit are quoted whole, as text that cannot end its quotation', () => {
  const text = '# Notes\n\n```\n# Your task\n```';
  expect(specOverview([{ path: 'specs/a.md', text }], TASK, 8000)).toContain(
    `\`\`\`\`\n== specs/a.md\n${text}\n\`\`\`\``,
  );
  expect(specOverview([], TASK, 8000)).toBe('');
});

test.each([0, 30, 1000])('a port deep in a long spec is told, within the budget, among %i other specs', (count) => {
  const overview = specOverview([...Array.from({ length: count }, (_, at) => filler(at)), SERVER], TASK, 8000);
  expect(overview).toContain('The API listens on port 4310.');
  expect(overview).toContain('NOTES_FILE');
  expect(overview).not.toContain('will like it a lot');
  expect(overview.length).toBeLessThan(8500);
});

test('of too many specs, those that share words with the task are named first', () => {
  const billing = { path: 'specs/zz-billing.md', text: '# Billing\n\nAn invoice is a `.pdf` file.\n' };
  const specs = [...Array.from({ length: 300 }, (_, at) => filler(at)), billing];
  expect(specOverview(specs, '- [ ] T9 Scaffold the invoice module', 8000)).toMatch(
    /301 files:\n```\nspecs\/zz-billing\.md\n[^]*and \d+ more[^]*An invoice is a `\.pdf` file/,
  );
});
