import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { reportMarkdown } from '../../../src/features/report/markdown.ts';

const spent = { usd: 1, tokens: 0, calls: 1, callsWithoutCost: 0 };

/** A report with this text wherever an agent's can stand. */
function reportSaying(text, count = 1) {
  const refs = Array.from({ length: count }, (_, at) => ({ id: `T${at + 1}`, title: text }));
  const facts = { commit: 'abcdef012', isOnBranch: true, added: 1, removed: 0, testsAdded: 1, attempts: 1, spent };
  const log = '/srv/shop/.git/vralphy/runs/1/0001-build.log';
  const evidence = [
    { taskId: 'T1', state: 'landed', commit: 'abcdef012', proof: 'own-check', checks: [text], brokenChecks: [] },
  ];
  const pictures = [`/srv/shop/.git/vralphy/runs/0/${text.replaceAll('/', '')}.png`];
  const ran = { command: text, note: text, summary: text, output: text, log, pictures, isCurrent: true };
  const criterion = (id, status, more) => ({ id, text, status, evidence, scenarios: [], look: null, ...more });
  const criteria = [
    criterion('AC1', 'built', {
      scenarios: [
        { ...ran, status: 'withdrawn' },
        { ...ran, status: 'passed', failsWithoutWork: false },
      ],
    }),
    criterion('AC2', 'look', { look: { note: text, pictures } }),
    criterion('AC3', 'failing', { scenarios: [{ ...ran, status: 'failed' }] }),
  ];
  const share = { ms: 1000, spent };
  return {
    run: {
      id: '1',
      state: 'finished',
      branch: 'main',
      agents: [],
      startedAt: '2027-01-02T10:00:00.000Z',
      lastEventAt: '2027-01-02T10:00:00.000Z',
      folder: '/srv/shop/.git/vralphy/runs/1',
      root: '/srv/shop',
      acceptedFailures: [],
      warnings: [text],
    },
    verdict: '1 verified',
    needs: [{ ...refs[0], title: 'Asks', cause: 'question', text, holdsUp: [], command: 'vralphy tasks answer T1' }],
    doubts: [{ id: 'T1', title: 'Doubts', text, command: 'vralphy tasks settle T1' }],
    brokenChecks: [{ ...refs[0], check: ran, advice: 'To have it fixed', command: 'vralphy build' }],
    specs: [{ path: 'specs/a.md', exam: null, criteria }],
    changedSpecs: [{ path: text, change: 'edited' }],
    unfinished: { tasks: refs, command: 'vralphy build', passedOver: [] },
    tasks: refs.map((ref) => ({
      ...ref,
      ...facts,
      durationMs: 1,
      proof: 'general',
      logs: [log],
      review: { accepted: true, said: text },
      risks: [text],
      notes: [text],
      merged: [text],
      risk: 1,
    })),
    dropped: [],
    failures: [{ ...refs[0], rejections: [{ reason: text, log, said: text }], ref: null, isParked: true }],
    changes: { plan: [], guide: [{ taskId: 'T1', added: [text], removed: [] }] },
    recurring: [],
    flaky: [],
    spent: { work: share, verifying: share, waiting: share, discarded: share },
    commands: [],
  };
}

test("no text of an agent's becomes markup, apart from a code span", () => {
  const parser = new MarkdownIt({ html: true });
  const tagsOf = (text) =>
    parser
      .render(reportMarkdown(reportSaying(text)))
      .match(/<(?!\/|code|strong)\w+|<!--/g)
      .join();
  const pieces = [
    '`',
    '``',
    '\\',
    '|',
    '\n',
    '\n# ',
    ' ',
    '*',
    '_',
    '~~',
    '<img>',
    '<!--',
    '![a](b)',
    '&lt;',
    'x',
    ')',
    '\n```\n',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => `a${parts.join('')}`);
  const plain = tagsOf('a');
  fc.assert(
    fc.property(texts, (text) => {
      expect(tagsOf(text)).toBe(plain);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('for sharing, it names no local path, mentions nobody and closes nothing', () => {
  const text = 'Fixes #12, closes o/r#3 and https://github.com/o/r/issues/4. @team: /srv/shop/src/a.js';
  const shared = reportMarkdown(reportSaying(text), { forSharing: true });
  expect(shared).not.toMatch(/#\d|@\w|\/issues\/\d|\/srv|\.log/);
  expect(shared.replaceAll('\u2060', '')).toContain('@team: src/a.js');
  expect(reportMarkdown(reportSaying(text))).toContain('@team: /srv/shop/src/a.js');
});

test('what fails comes first with its output, and a pull request names the pictures', () => {
  const report = reportSaying('got 849.15');
  const own = reportMarkdown(report);
  expect(own).toMatch(
    /## Needs you\n\n- \*\*AC3 of `specs\/a.md`, failing.*\n.* failed .*\n {4}```\n {4}got 849.15\n {4}```\n/,
  );
  expect(own).toContain('[got 849.15.png](/srv/shop/.git/vralphy/runs/0/got%20849.15.png)');
  expect(reportMarkdown(report, { forSharing: true })).toMatch(/Pictures, .*: `got 849.15.png`\n/);
});

test('"Needs you" says "Nothing" only when no criterion and no work is outstanding', () => {
  const report = { ...reportSaying('a'), needs: [], brokenChecks: [], doubts: [], changedSpecs: [] };
  const [spec] = report.specs;
  const needsYou = (status, unfinished) => {
    const specs = [{ ...spec, criteria: [{ ...spec.criteria[0], status }] }];
    const text = reportMarkdown({ ...report, specs, unfinished: { tasks: [], passedOver: [], ...unfinished } });
    return /## Needs you\n\n(.*?)\n\n/s.exec(text)[1];
  };
  for (const status of ['proven', 'tested', 'built']) expect(needsYou(status)).toBe('Nothing.');
  for (const status of ['failing', 'look', 'stale', 'unplanned'])
    expect(needsYou(status)).toMatch(/AC1 of .*: `vralphy \w+`$/s);
  const tasks = [{ id: 'T2', title: 'Two' }];
  expect(needsYou('built', { tasks, command: 'vralphy build' })).toMatch(/T2 Two\n.*`vralphy build`/);
  expect(needsYou('built', { passedOver: [7] })).toMatch(/not a task, at line 7.*`vralphy tasks`/s);
});

test('to fit a size, lists are shortened before sections are lost', () => {
  const report = reportSaying('A title', 1000);
  expect(reportMarkdown(report)).toContain('| T1000 ');
  const fitted = reportMarkdown(report, { maxChars: 6000 });
  expect(fitted.length).toBeLessThanOrEqual(6000);
  expect(fitted).toMatch(/And \d+ more\..*## Time and money/s);
  const cut = reportMarkdown(report, { maxChars: 300 });
  expect(cut.length).toBeLessThanOrEqual(300);
  expect(cut).toMatch(/1 verified.*Cut to fit/s);
});
