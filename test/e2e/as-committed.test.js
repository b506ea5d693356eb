// What an agent's files have that a commit of them would lack, and what of the user's can get among them.
import { expect, test } from 'vitest';
import { exits, filesOf, subjects, UNCONFINED } from '../support/checkout.js';
import { PLAN, project } from '../support/project.js';

/** Each attempt runs the next of `scripts`. The check applies once the file `used` exists. */
const scripted = (scripts, { check = 'true', files, config } = {}) =>
  project({
    config: { ...UNCONFINED, checks: [`[ ! -f used ] || ${check}`], ...config },
    files,
    data: scripts,
    agent(a, lines) {
      a.sh(`touch used; ${lines[a.attempt - 1]}`);
      a.tick();
    },
  });

test.each([
  [
    'a line end that git converts',
    { check: '[ $(wc -c < a.csv) = 3 ]', files: { '.gitattributes': '* text=auto\n' } },
    ['printf "a\\r\\n" > a.csv', 'printf "a\\r\\n" > a.csv; echo "a.csv -text" >> .gitattributes'],
    /rewritten as a fresh clone would have them: a\.csv/,
  ],
  [
    'a permission that git drops',
    { check: 'ls -l key.txt | grep -e -rw-------' },
    ['touch key.txt; chmod 600 key.txt', 'rm used'],
    /rewritten as a fresh clone would have them: key\.txt/,
  ],
  [
    'an absolute link',
    { check: 'cat link.js' },
    [`node -e 'fs.symlinkSync(path.resolve("used"), "link.js")'`, `rm link.js; touch link.js`],
    /by an absolute path: link\.js/,
  ],
  [
    "an ignored file in vralphy's folder",
    { check: 'cat .vralphy/a.tmpl', files: { '.gitignore': '*.tmpl\n' } },
    ['touch .vralphy/a.tmpl', 'git add --force .vralphy/a.tmpl'],
    /They did not see these.*a\.tmpl/,
  ],
])('%s does not turn a check green', async (_, options, scripts, told) => {
  const p = scripted(scripts, options);
  await exits(p, 0);
  expect(p.calls().map(({ brief }) => told.test(brief))).toEqual([false, true]);
});

test('changes that an agent has told git to overlook are committed', async () => {
  const marks = 'git update-index --skip-worktree a.js; git update-index --assume-unchanged b.js';
  const p = scripted([`${marks}; echo new > a.js; echo new > b.js`], { files: { 'a.js': '', 'b.js': '' } });
  await exits(p, 0);
  expect(filesOf(p)).toEqual([PLAN, 'a.js', 'b.js', 'used']);
});

test("a stash of the user's that an agent pops is put back, and is not committed", async () => {
  const p = scripted(['touch new.js; git stash; git stash pop; echo more >> a.js', 'true'], { files: { 'a.js': '' } });
  p.write({ 'a.js': 'private\n', 'notes.txt': 'private too\n' });
  p.git('stash', '--include-untracked');
  const stashes = p.git('stash', 'list', '--format=%H %gs');
  await exits(p, 0);
  expect([filesOf(p), p.git('stash', 'list', '--format=%H %gs')]).toEqual([[PLAN, 'new.js', 'used'], stashes]);
  expect(p.calls()[1].brief).toContain('make your own again: a.js');
});

test("an ignored file of the user's does not land under another name, unless it is a committed sample", async () => {
  const sample = '{ "customer": "a sample" }';
  const p = scripted(['mv local.json settings.json', 'cp other.json settings.json'], {
    files: { '.gitignore': 'local.json\nother.json\n', 'sample.json': sample },
  });
  p.write({ 'local.json': '{ "customer": "private" }', 'other.json': sample });
  expect((await exits(p, 0)).output).toContain('settings.json is a copy of local.json');
  expect(p.read('settings.json')).toBe(sample);
});

test('a key in a spec that is yet to be committed stops the build', async () => {
  const key = ['sk', 'live', '51Hq8ZbKx7Tn3VwLr9PdYc2M'].join('_');
  const p = scripted(['true']);
  p.write({ 'specs/pay.md': `# Pay\n\nUse ${key}\n` });
  const { output } = await exits(p, 2);
  expect(output).toMatch(/specs\/pay\.md holds a key \(stripe\) on line 3/);
  expect([output.includes(key), subjects(p), p.calls()]).toEqual([false, ['By the user'], []]);
});

test('in place, a large ignored file survives git clean', async () => {
  const p = scripted(['git clean -fdxq; touch used'], { files: { '.gitignore': '*.db\n' }, config: { inPlace: true } });
  const rows = 'row\n'.repeat(500_000);
  p.write({ 'dev.db': rows });
  await exits(p, 0);
  expect(p.read('dev.db') === rows).toBe(true);
});
