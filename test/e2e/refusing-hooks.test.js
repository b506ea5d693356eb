import { describe, expect, test } from 'vitest';
import { exits, PLACES, subjects } from '../support/checkout.js';
import { eventsOf } from '../support/night.js';
import { PLAN, planOf, project } from '../support/project.js';

/** Refuses a subject that does not match, in the layout that commitlint prints. */
const linter = (pattern, rule) => `#!/bin/sh
head -n 1 "$1" | grep -Eq '${pattern}' && exit 0
echo "⧗   input: $(head -n 1 "$1")"
echo '✖   ${rule}'
echo '✖   found 1 problems, 0 warnings'
echo 'ⓘ   Get help: https://example.com/what-is-this'
exit 1
`;
const PROTECTS_MAIN =
  '#!/bin/sh\ntest "$(git branch --show-current)" != main || { echo "No commits to main"; exit 1; }\n';

function withHook(name, script, options) {
  const p = project(options);
  p.write({ [`.git/hooks/${name}`]: script });
  return p;
}
const saying = (a, message) => (a.finish(), message);

describe('a message that a hook refuses', () => {
  test.each([
    [
      'case',
      '^[a-z]+: [a-z]',
      'subject must not be sentence-case [subject-case]',
      'feat: Add a cart',
      'feat: add a cart',
    ],
    [
      'a full stop',
      '[^.]$',
      'subject may not end with full stop [subject-full-stop]',
      'feat: add a cart.',
      'feat: add a cart',
    ],
    [
      'length',
      '^.{1,30}$',
      'header must not be longer than 30 characters',
      'feat: add a cart to the page of every product',
      'feat: add a cart to the page',
    ],
    ['a missing type', '^(feat|chore): ', 'type may not be empty [type-empty]', 'Done.', 'feat: One'],
  ])('is fixed with no call: %s', async (_, pattern, rule, said, subject) => {
    const p = withHook('commit-msg', linter(pattern, rule), { agent: saying, data: said });
    await exits(p, 0);
    expect([p.calls().length, subjects(p)[0], p.landed()]).toEqual([1, subject, ['T1']]);
  });

  test('teaches later tasks the rule', async () => {
    const p = withHook('commit-msg', linter('^[a-z]+: [a-z]', 'subject must not be sentence-case'), {
      plan: planOf('One', 'Two'),
      agent: saying,
      data: 'feat: Add it',
    });
    await exits(p, 0);
    expect(p.calls().map(({ brief }) => brief.includes('must not be sentence-case'))).toEqual([false, true]);
  });

  test("that no rewording fixes goes back with the hook's words, and the headline is the rule", async () => {
    const p = withHook('commit-msg', linter('\\(shop\\)', 'scope may not be empty, and is one of: shop'), {
      agent: (a) => (a.finish(), a.attempt === 1 ? 'feat: add a cart' : 'feat(shop): add a cart'),
    });
    await exits(p, 0);
    expect((await eventsOf(p, 'rejected')).map(({ reason }) => reason)).toEqual([
      'a git hook refused the commit message: scope may not be empty, and is one of: shop',
    ]);
    expect(p.calls()[1].brief).toMatch(/scope may not be empty[^]*The work passed its checks/);
    expect(subjects(p)[0]).toBe('feat(shop): add a cart');
  });
});

describe.each(PLACES)('%s, a hook', (_, config) => {
  test('that protects the branch is found before any call, and no commit of vralphy goes there', async () => {
    const p = withHook('pre-commit', PROTECTS_MAIN, { config });
    p.write({ [PLAN]: planOf('One', 'Two') });
    const run = await exits(p, 2);
    expect(run.stderr).toMatch(/refuses every commit on main: No commits to main[^]*--branch/);
    expect([p.calls(), subjects(p)]).toEqual([[], ['By the user']]);
    await exits(p, 0, 'build --branch work');
    expect(p.landed()).toEqual(['T1', 'T2']);
  });

  test('whose program is not installed is found before any call', async () => {
    const p = withHook('pre-commit', '#!/bin/sh\nlefthook run\n', { config });
    expect((await exits(p, 2)).stderr).toContain('Install lefthook');
    expect(p.calls()).toEqual([]);
  });

  test('that refuses everything costs one call, and the next build goes on from its work', async () => {
    const p = withHook('pre-commit', '#!/bin/sh\necho Commits are frozen; exit 1\n', {
      config,
      plan: planOf('One', 'Two'),
      agent: (a) => (a.attempt > 1 ? a.tick() : a.finish()),
    });
    expect((await exits(p, 3)).output).toContain('refuses every commit: Commits are frozen');
    expect([p.calls().length, subjects(p)]).toEqual([1, ['By the user']]);
    p.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
    await exits(p, 0);
    expect(p.read('T1.txt')).toBe('T1\n');
  });

  test('that wants something of the work does not stop the run', async () => {
    const hook = '#!/bin/sh\ngit diff --cached --name-only | grep -q NEWS || { echo Add to NEWS; exit 1; }\n';
    const p = withHook('pre-commit', hook, {
      config,
      agent(a) {
        if (a.attempt > 1) a.write('NEWS');
        a.finish();
      },
    });
    await exits(p, 0);
    expect(p.calls()).toHaveLength(2);
  });
});
