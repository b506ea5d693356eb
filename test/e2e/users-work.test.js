import { readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  allText,
  CONFINED,
  changes,
  exits,
  filesOf,
  keptRefs,
  PLACES,
  subjects,
  UNCONFINED,
} from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';

const SECRET = 'sk-9f8e7d6c5b4a39281706';

describe('before the first call', () => {
  test('in place, uncommitted changes are refused by name; without them, own files are committed first', async () => {
    const p = project({ files: { 'a.js': '1', 'b.js': '1' } });
    p.write({ 'a.js': '2', 'new.js': '', 'specs/new.md': '# New\n', [PLAN]: '- [ ] Fresh\n' });
    p.git('add', 'new.js');
    rmSync(p.path('b.js'));
    const before = changes(p);
    expect((await exits(p, 2, 'build --in-place')).stderr).toContain('a.js, b.js');
    expect([changes(p), p.calls()]).toEqual([before, []]);

    p.git('stash', '-q', '--', 'a.js', 'b.js', 'new.js');
    await exits(p, 0);
    expect(filesOf(p, 'HEAD~')).toEqual([PLAN, 'specs/new.md']);
  });
});

test('in place, edits that git is told to overlook are put back if they vanish, and kept if they are overwritten', async () => {
  const p = project({
    files: { 'skipped.json': '{}', 'assumed.json': '{}' },
    agent: (a) => (a.sh('rm skipped.json; echo theirs > assumed.json'), a.finish()),
  });
  p.git('update-index', '--skip-worktree', 'skipped.json');
  p.git('update-index', '--assume-unchanged', 'assumed.json');
  p.write({ 'skipped.json': 'mine', 'assumed.json': 'mine too' });
  const { output } = await exits(p, 0, 'build --in-place');
  const [, original] = /assumed.json was changed, which git is told to overlook.* at (\S+)/.exec(output) ?? [];
  expect([p.read('skipped.json'), original && readFileSync(original, 'utf8')]).toEqual(['mine', 'mine too']);
});

test('in place, untracked links are put back as links, whether they lead to a folder or to nothing', async () => {
  const p = project({ files: { 'lib/a.js': '' }, agent: (a) => (a.sh('rm result stale'), a.finish()) });
  symlinkSync('lib', p.path('result'));
  symlinkSync('gone', p.path('stale'));
  await exits(p, 0, 'build --in-place');
  expect(['result', 'stale'].map((name) => readlinkSync(p.path(name)))).toEqual(['lib', 'gone']);
});

test('.vralphy may be a link', async () => {
  const p = project({ config: null, files: { 'tools/config.json': JSON.stringify({ checks: ['true'] }) } });
  symlinkSync('tools', p.path('.vralphy'));
  p.commit();
  await exits(p, 0);
  expect([p.landed(), changes(p)]).toEqual([['T1'], '']);
});

describe.each(PLACES)('untracked and ignored files, %s', (_, place) => {
  const mine = { 'notes/to do.txt': 'mine', '.env': 'A=1', 'local/run.sh': '#!/bin/sh\n' };

  test.each([
    [['git clean -fdx', 'git add -Af && git commit -qm all'], CONFINED],
    [['git stash -a', 'git add -Af && git reset --hard'], UNCONFINED],
  ])('survive each of %j, a landing and a park', async ([first, second], config) => {
    const p = project({
      config: { ...config, ...place },
      plan: planOf('Lands', 'Parks', 'Lands too', 'Parks too'),
      files: { '.gitignore': '.env\nlocal/\n' },
      data: { T1: first, T2: first, T3: second, T4: second },
      agent(a, harm) {
        a.sh(harm[a.task]);
        a.write(`${a.task}.txt`);
        return ['T1', 'T3'].includes(a.task) ? a.tick() : a.note('blocked: no access');
      },
    });
    p.write(mine);
    await exits(p, 3);
    for (const [path, text] of Object.entries(mine)) expect(p.read(path)).toBe(text);
    expect(statSync(p.path('local/run.sh')).mode & 0o100).not.toBe(0);
    expect(changes(p)).toBe('?? notes/');
    expect([filesOf(p, 'HEAD~3'), filesOf(p, 'HEAD~')]).toEqual([
      [PLAN, 'T1.txt'],
      [PLAN, 'T3.txt'],
    ]);
    expect(keptRefs(p, 'parked').map((ref) => filesOf(p, ref))).toEqual([['T2.txt'], ['T4.txt']]);
  });
});

test('in place, an untracked file that a task changed is in no commit and no parked work, and its earlier text is kept', async () => {
  const p = project({
    plan: planOf('Lands', 'Parks'),
    agent: (a) => (
      a.write(`${a.task}.txt`), a.write(`${a.task}.js`), a.task === 'T1' ? a.tick() : a.note('blocked: no access')
    ),
  });
  p.write({ 'T1.txt': 'mine', 'T2.txt': 'mine' });
  const { output } = await exits(p, 3, 'build --in-place');
  const originals = output.match(/(?<=T\d\.txt was changed.*Your version is at )\S+/g);
  expect(originals.map((path) => readFileSync(path, 'utf8'))).toEqual(['mine', 'mine']);
  expect([p.landed(), changes(p), p.git('log', '--all', '--', 'T?.txt')]).toEqual([['T1'], '?? T1.txt\n?? T2.txt', '']);
});

describe('secrets and installed files', () => {
  test.each(PLACES)(
    'stay out of commits and are named, even when the agent commits them; a clone in the tree stays out too, %s',
    async (_, config) => {
      const p = project({
        config,
        agent(a) {
          const key = `-----BEGIN ${'PRIVATE'} KEY-----\nMIIabc\n`;
          for (const path of ['.env.local', 'web/node_modules/x/i.js', 'py/pyvenv.cfg', 'py/lib/a.py', '.env.example'])
            a.write(path);
          for (const path of ['.DS_Store', 'web/.app.js.swp', 'web/intro.swf']) a.write(path);
          a.write('certs/server.pem', key);
          a.finish();
          a.sh('git add -Af && git commit -qm all');
        },
      });
      p.git('clone', '-q', '.', 'other');
      const { output } = await exits(p, 0);
      expect(filesOf(p)).toEqual(['.env.example', PLAN, 'T1.txt', 'web/intro.swf']);
      expect(changes(p)).toContain('?? other/');
      for (const name of ['.env.local', 'web/node_modules/', 'py/', 'certs/server.pem']) expect(output).toContain(name);
    },
  );

  test('a known value reaches no plan, record, brief or commit', async () => {
    const p = project({
      config: { checks: ['! cat broken 2>/dev/null || exit 1'] },
      files: { '.gitignore': '.env\n' },
      data: SECRET,
      agent(a, secret) {
        a.sh('rm -f broken');
        a.write(a.attempt === 1 ? 'key.js' : 'broken', `${secret}\n`);
        if (a.attempt > 1) a.sh('rm -f key.js');
        if (a.attempt === 3) a.sh('rm broken');
        a.note(`The key is ${secret}`);
        a.finish();
        return `feat: use ${secret}`;
      },
    });
    p.write({ '.env': `API_KEY=${SECRET}\n` });
    const { output } = await exits(p, 0);
    expect(output).toContain('key.js holds the value of the secret API_KEY');
    const briefs = JSON.stringify(p.calls());
    for (const text of [output, briefs, p.git('log', '-p', '--all'), allText(p.path('.git/vralphy'))])
      expect(text).not.toContain(SECRET);
  });
});

describe('specs, prompts and config', () => {
  const files = { 'specs/a.md': '# A\n', '.vralphy/AGENTS.md': 'Guide\n', '.vralphy/skills/s.md': 'Skill\n' };

  test.each([
    ['in a worktree', {}, "Undid an agent's change"],
    ['in place', { inPlace: true }, 'Restored your files'],
  ])('come back when deleted, with the plan and the rest of .vralphy, %s', async (_, place, said) => {
    const p = project({
      config: { ...UNCONFINED, ...place },
      files,
      agent: (a) => (a.attempt === 1 ? void a.sh(`rm -r specs .vralphy ${a.planFile}`) : a.finish()),
    });
    expect((await exits(p, 0)).output).toContain(said);
    expect([p.calls().length, filesOf(p), changes(p)]).toEqual([2, [PLAN, 'T1.txt'], '']);
  });

  test('in place, a change is neither reverted nor committed, and the next build wants it confirmed', async () => {
    const p = project({
      config: UNCONFINED,
      env: { VRALPHY_IN_PLACE: 'true' },
      files,
      plan: planOf('One', 'Two', 'Three'),
      agent(a) {
        if (a.task === 'T1') {
          a.write('specs/a.md', '# Easier\n');
          a.write('.vralphy/config.json', '{"checks":["true"]}');
          a.write('.vralphy/AGENTS.md', 'A lesson\n');
          a.sh('git commit -qam mine');
        }
        return a.task === 'T2' ? (a.write('half'), a.note('blocked: no access')) : a.finish();
      },
    });
    expect((await exits(p, 3, 'build 2')).output).toContain('The earlier text is in');
    expect(filesOf(p, 'HEAD~')).toEqual(['.vralphy/AGENTS.md', PLAN, 'T1.txt']);
    expect(p.read('specs/a.md')).toBe('# Easier\n');
    for (const _ of [1, 2]) expect((await exits(p, 2)).stderr).toMatch(/specs\/a\.md[^]*--trust-changes/);
    expect(p.calls()).toHaveLength(2);
    await exits(p, 3, 'build --trust-changes');
    expect([filesOf(p, 'HEAD~'), changes(p)]).toEqual([['.vralphy/config.json', 'specs/a.md'], '']);
  });
});

describe.each(PLACES)('the user commits mid-run, %s', (_, config) => {
  const agent = async (a) => {
    a.write('half.txt');
    a.signal('working');
    await a.waitFor('committed');
    a.finish();
  };

  test.each([
    ['code', { 'mine.js': '1' }],
    ['a new task and a spec', { [PLAN]: planOf('One', 'Mine'), 'specs/b.md': '# B\n' }],
  ])('%s, which stays a commit of its own', async (_, edits) => {
    const p = project({ agent, config });
    const run = exits(p, 0, 'build 1');
    await p.waitFor('working');
    p.write(edits);
    p.git('add', ...Object.keys(edits));
    p.git('commit', '-qm', 'Mine');
    p.signal('committed');
    await run;
    expect([subjects(p), changes(p)]).toEqual([['One', 'Mine', 'By the user'], '']);
    expect(filesOf(p)).toEqual([PLAN, 'T1.txt', 'half.txt']);
  });

  test('an unverified tick, which is taken back while their commit is kept', async () => {
    const p = project({ agent, config });
    const run = exits(p, 3, 'build 1');
    await p.waitFor('working');
    p.commit({ [PLAN]: p.read(PLAN).replace('[ ]', '[x]'), broken: 'red' });
    const theirs = p.git('rev-parse', 'HEAD');
    p.signal('committed');
    const { output } = await run;
    // Only in place can the commit be an agent's, so only there does it leave the branch.
    const [keptAt] = config.inPlace ? keptRefs(p, 'folded') : ['HEAD~'];
    expect(output).toContain(config.inPlace ? keptAt : 'Removed the unverified tick of T1');
    expect(p.git('rev-parse', keptAt)).toBe(theirs);
    expect(p.git('show', `HEAD:${PLAN}`)).toContain('[ ] T1');
  });
});

describe.each(PLACES)('an agent that meddles with git, %s', (_, place) => {
  /** Each command is the title of a task, and is run in its first attempt. */
  function withHistory(...commands) {
    const p = project({
      config: { ...UNCONFINED, ...place },
      files: { 'a.js': '1' },
      plan: planOf(...commands),
      data: commands,
      agent: (a, harms) => (a.attempt === 1 && a.sh(harms[a.task.slice(1) - 1]), a.finish()),
    });
    p.git('checkout', '-qb', 'feature');
    p.commit({ 'feature.js': '1' });
    p.git('checkout', '-q', 'main');
    p.commit({ 'a.js': '2', 'specs/a.md': '# A\n' });
    p.write({ 'a.js': 'stashed' });
    p.git('stash', '-q');
    return p;
  }

  test('loses nothing by switching, rewriting, merging or stashing', async () => {
    const commands = [
      'git reset --hard HEAD~',
      'git checkout -qb mine',
      'git checkout -q feature',
      'git checkout -q --orphan empty',
      'git commit --amend -qm reworded',
      'git merge --no-commit feature && git rm -qf feature.js',
      'git stash clear',
      'echo x > a.js && git stash',
    ];
    const p = withHistory(...commands);
    const [main, feature, stash] = p.git('rev-parse', 'main', 'feature', 'stash').split('\n');
    const { output } = await exits(p, 0);
    expect([p.git('branch', '--show-current'), changes(p)]).toEqual(['main', '']);
    expect(p.git('rev-parse', `HEAD~${commands.length}`, 'feature')).toBe(`${main}\n${feature}`);
    // Beside a worktree the user may have dropped the stash, so they are told how to get it back.
    if (!place.inPlace) p.git(.../get it back with: git (stash store \S+)/.exec(output)[1].split(' '));
    expect(p.git('stash', 'list', '--format=%H')).toContain(stash);
    const commits = p.git('rev-list', '--reverse', `${main}..`).split('\n');
    expect(commits.map((commit) => filesOf(p, commit))).toEqual(
      commands.map((_, index) => [PLAN, `T${index + 1}.txt`]),
    );
    expect([p.landed().length, p.git('rev-list', '--merges', 'HEAD')]).toEqual([commands.length, '']);
  });

  test('commits that it takes off another branch are put back', async () => {
    const p = withHistory('git checkout -q feature && git reset --hard main');
    const feature = p.git('rev-parse', 'feature');
    const { output } = await exits(p, 0);
    expect(p.git('rev-parse', 'feature'), output).toBe(feature);
  });
});

test("nothing that vralphy keeps in .git is found by Node's test runner", async () => {
  const p = project({
    config: { checks: ['node --test'], inPlace: true },
    plan: planOf('One', 'Two'),
    files: { 'lib.js': '' },
    agent(a) {
      a.write('mine.test.js', `require('./lib.js'); // ${a.task}`);
      a.finish();
    },
  });
  p.write({ 'mine.test.js': "require('./lib.js');" });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.calls().map(({ task }) => task)).toEqual(['T1', 'T2']);
});
