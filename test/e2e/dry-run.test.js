import { expect, test } from 'vitest';
import { PLACES } from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';
import { snapshot } from '../support/snapshot.js';

const briefIn = ({ stdout }) => stdout.split('With this brief on stdin:\n\n')[1].trimEnd();

test('no command changes anything, in the tree, in git or at home', async () => {
  const p = project({
    plan: '- [ ] No id yet\n- [ ] T2 Stuck\n  - blocked: No database\n',
    config: { checks: ['touch checked'] },
    files: { 'notes.md': 'Notes\n', 'a.js': '1', 'new/package.json': '{}' },
  });
  p.write({ 'a.js': '2', 'specs/a.md': '- AC1: x\n' });
  p.git('config', 'commit.gpgSign', 'true');
  const before = snapshot(p);
  const shown = {
    'init --from new': /claude .*Write this project's guide.*would create +\.vralphy\/config\.json/s,
    'spec auth': /claude .*Interview me about/s,
    'spec auth --from notes.md': /claude .*Drafting from notes/s,
    plan: /claude .*# The plan file/s,
    'build 1 --worktree': /claude .*Your task: T3/s,
    'tasks add Three': /Added T4/,
    'tasks retry T2': /T2 is open/,
    'tasks answer T2 Yes': /T2 is open/,
    'tasks drop T2': /Dropped/,
    doctor: /skipped +checks/,
    'cleanup --force --remove-specs': /Would remove/,
    tutorial: /stand-in/,
  };
  for (const [args, expected] of Object.entries(shown)) {
    expect((await p.run(`--dry-run ${args}`)).stdout, args).toMatch(expected);
    expect(snapshot(p), args).toEqual(before);
  }
  expect(p.calls()).toEqual([]);
});

test.each(PLACES)('it shows the very folder, brief and arguments that the engine then gets, %s', async (_, config) => {
  const p = project({
    config,
    plan: planOf('One', 'Two'),
    agent: (a) => (a.write('half.txt'), a.write(`${process.env.FAKE_ENGINE_DIR}/cwd`, process.cwd())),
  });
  // The second run goes on with the task that the first began.
  for (const command of ['build 1 --task T2', 'build 1']) {
    const dry = await p.run(`${command} --dry-run`);
    await p.run(command);
    const { task, brief, args } = p.calls().at(-1);
    expect([task, briefIn(dry)]).toEqual(['T2', brief]);
    expect(dry.stdout).toContain(`Would run, in ${p.read('../fake/cwd')}`);
    expect(args.filter((arg) => !dry.stdout.includes(arg))).toEqual([]);
  }
});

test('the brief is the same for 10 tasks and 10,000', async () => {
  const tasks = (count) => Array.from({ length: count }, (_, n) => `- [ ] T${n + 1} Tune the widget417\n`).join('');
  const p = project({ plan: tasks(10) });
  const brief = async () => briefIn(await p.run('build --dry-run'));
  const short = await brief();
  p.write({ [PLAN]: tasks(10_000) });
  expect(await brief()).toBe(short);
});

test('the built command reads good and bad YAML and TOML, whose libraries it loads only then', async () => {
  const files = {
    '.claude/skills/bad/SKILL.md': '---\nname: [a\n  b: : "\n---\n',
    '.codex/agents/merged.md': '---\nbase: &base { description: Café }\n<<: *base\n---\n',
    '.codex/agents/good.toml': 'description = "Reviews"\n',
    '.codex/agents/bad.toml': 'name = "bad"\ndescription = oops\n',
  };
  const { code, output } = await project({ files }).run('build --dry-run');
  expect(code, output).toBe(0);
  for (const text of ['not valid YAML', 'merged: Café', 'good: Reviews', 'bad.toml:2: Invalid TOML'])
    expect(output).toContain(text);
});
