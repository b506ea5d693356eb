import { expect, test } from 'vitest';
import { listing } from '../support/listing.js';
import { project } from '../support/project.js';

const extension = (name, more = '') => `---\nname: ${name}\ndescription: About ${name}\n${more}---\nTHE BODY\n`;

test('engines shows what is installed, and how to get the rest', async () => {
  const p = project();
  expect((await p.run('engines')).stdout).toMatch(/claude +2\.1\.358 .*\(in use\)\ncodex +not installed +npm install/);
  expect((await listing(p, 'engines --engine codex')).engines).toMatchObject([
    { name: 'claude', installed: true, selected: false },
    { name: 'codex', installed: false, selected: true },
    { name: 'opencode', installed: false, version: null },
    { name: 'cursor', installed: false, note: expect.stringContaining('never run') },
  ]);
});

test('skills of both forms are listed, and a malformed one is a warning that names it', async () => {
  const p = project({
    files: {
      '.claude/skills/flat.md': extension('flat', 'triggers:\n  - "useState"\n'),
      '.codex/skills/nested/SKILL.md': extension('nested'),
      '.claude/skills/bad.md': '---js\nrequire("fs").writeFileSync("ran", "")\n---\n',
    },
  });
  const run = await p.run('--verbose skills --json');
  expect(run.code).toBe(0);
  expect(JSON.parse(run.stdout).skills).toMatchObject([{ name: 'flat', triggers: ['useState'] }, { name: 'nested' }]);
  expect(run.stderr).toMatch(/warning: .*\.claude\/skills\/bad\.md.*Searched: \.claude\/skills/s);
  expect(p.exists('ran')).toBe(false);
});

test('skillsDir and --agents choose the folders, for the listings and for the brief', async () => {
  const p = project({
    config: { skillsDir: 'lore', agentsDir: 'unused' },
    files: { 'lore/sql.md': extension('sql'), 'team/critic.md': extension('critic', 'model: sonnet\n') },
  });
  expect((await p.run('agents --agents team')).stdout).toMatch(/critic +About critic\n +team\/critic\.md/);
  const { stdout } = await p.run('build --dry-run --agents team');
  expect(stdout).toContain('sql: About sql (lore/sql.md)');
  expect(stdout).toContain('critic: About critic (team/critic.md)');
  expect(stdout).not.toContain('THE BODY');
});

test('flags beat variables, which beat the file, and --verbose says where each value came from', async () => {
  const file = { engine: 'codex', planningModel: 'haiku', executorModel: 'opus', reasoningEffort: 'low' };
  const p = project({
    files: { 'other.json': JSON.stringify(file) },
    env: { VRALPHY_ENGINE: 'claude', VRALPHY_PLANNING_MODEL: 'sonnet', VRALPHY_EXECUTOR_MODEL: 'haiku' },
  });
  const run = await p.run('--config other.json --planning-model claude-opus-4-5-20250514 plan --verbose --dry-run');
  expect(run.stderr.split('\n')).toEqual(
    expect.arrayContaining([
      'engine: claude (VRALPHY_ENGINE)',
      'planningModel: claude-opus-4-5-20250514 (--planning-model)',
      'executorModel: haiku (VRALPHY_EXECUTOR_MODEL)',
      'reasoningEffort: low (other.json)',
      'timeout: 2h (default)',
      'claude: main agent claude-opus-4-5-20250514, subagents haiku, effort low',
    ]),
  );
  expect(run.stdout).toContain('--model claude-opus-4-5-20250514 --effort low');
});

test('a listing is an object around a list, and "show" is one item', async () => {
  const p = project({ files: { '.claude/skills/a.md': extension('a') } });
  expect((await listing(p, 'skills')).skills).toMatchObject([{ name: 'a' }]);
  expect((await listing(p, 'skills show a')).name).toBe('a');
  expect((await listing(p, 'hats -H builtin:debug')).hats).toContainEqual(expect.objectContaining({ id: 'fixer' }));
  expect((await listing(p, 'hats show fixer -H builtin:debug')).id).toBe('fixer');
});

test('each listing is an object around a list, each "show" is one item, and keys and times are alike in all', async () => {
  const p = project({ config: { hooks: { afterTask: 'true' } }, files: { '.claude/skills/a.md': extension('a') } });
  await Promise.all([p.run('build --branch night --worktree'), p.run('memory add Gap')]);
  const [{ worktree }] = (await p.json('loops')).loops;
  const { id: lesson } = (await p.json('memory')).lessons[0];
  const lists = {
    tasks: 'tasks',
    review: 'tasks',
    report: 'tasks',
    'report --all': 'runs',
    loops: 'loops',
    'loops history night': 'history',
    'doctor --check git': 'checks',
    engines: 'engines',
    skills: 'skills',
    'hats -H builtin:debug': 'hats',
    memory: 'lessons',
    hooks: 'hooks',
  };
  const items = {
    status: 'run',
    'tasks show T1': 'id',
    'loops diff night': 'diff',
    'review show T1': 'id',
    'skills show a': 'name',
    'hats show fixer -H builtin:debug': 'id',
    [`memory show ${lesson}`]: 'id',
  };
  const expectStyle = async ([command, key]) => {
    const value = await listing(p, command, /^(tasks|status)/.test(command) ? { cwd: worktree } : {});
    expect(command in lists ? value[key][0] : value[key], command).toBeTruthy();
  };
  await Promise.all(Object.entries({ ...lists, ...items }).map(expectStyle));
});
