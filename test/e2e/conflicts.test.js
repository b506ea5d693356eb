import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { changes, exits, keptRefs, subjects } from '../support/checkout.js';
import { eventsOf } from '../support/night.js';
import { npmRegistry } from '../support/npm-registry.js';
import { CHECK, planOf, project } from '../support/project.js';

const tasks = (count) => planOf(...Array.from({ length: count }, () => 'Work'));
const linesOf = (p, path) => p.read(path).trim().split('\n');

describe('insertions at one place', () => {
  test('all land with one call each, every commit is checked, and the report lists the merges', async () => {
    const p = project({
      plan: tasks(4),
      files: { 'CHANGELOG.md': '# Changes\n\n', 'index.js': '// Exports.\n' },
      config: { checks: ['git write-tree >> "$FAKE_ENGINE_DIR/trees"'] },
      async agent(a) {
        a.signal(a.task);
        for (const id of ['T1', 'T2', 'T3', 'T4']) await a.waitFor(id);
        a.fs.appendFileSync('CHANGELOG.md', `- ${a.task}\n`);
        a.fs.appendFileSync('index.js', `import './shared.js';\nexport { ${a.task} } from './${a.task}.js';\n`);
        a.finish();
      },
    });
    const run = await exits(p, 0, 'build --parallel 4');
    expect(p.calls()).toHaveLength(4);
    expect(linesOf(p, 'CHANGELOG.md').slice(2)).toEqual(p.landed().map((id) => `- ${id}`));
    expect(p.read('index.js').match(/shared|\{ T\d/g)).toEqual(['shared', '{ T1', '{ T2', '{ T3', '{ T4']);
    expect(linesOf(p, '../fake/trees')).toEqual(expect.arrayContaining(p.git('log', '--format=%T').split('\n')));
    expect(run.stdout.replace(/\s+/g, ' ').match(/merged CHANGELOG.md, index.js/g)).toHaveLength(3);
    expect((await p.run('report')).stdout).toContain(`both sides kept for ${p.landed().slice(1).join(', ')}`);
    expect([changes(p), keptRefs(p)]).toEqual(['', []]);
  });

  test('work that was merged with a task that then fails lands without its lines, and with all of its own', async () => {
    const holdT1 =
      'case "$VRALPHY_TASK_ID" in T1) touch "$FAKE_ENGINE_DIR/signal-checking"; until test -f "$FAKE_ENGINE_DIR/merged"; do sleep 0.02; done ;; T2) touch "$FAKE_ENGINE_DIR/merged" ;; esac';
    const p = project({
      plan: tasks(2),
      files: { 'CHANGELOG.md': '# Changes\n' },
      config: { checks: [`${holdT1}; ${CHECK}`] },
      async agent(a) {
        if (a.task === 'T1' && a.attempt > 1) return a.note('blocked: no luck');
        if (a.task === 'T1') a.write('broken');
        else await a.waitFor('checking');
        a.fs.appendFileSync('CHANGELOG.md', `\n## Added\n\n- ${a.task}\n`);
        a.finish();
      },
    });
    await exits(p, 3, 'build --parallel 2');
    expect(p.calls().filter(({ task }) => task === 'T2')).toHaveLength(1);
    expect(p.read('CHANGELOG.md')).toBe('# Changes\n\n## Added\n\n- T2\n');
    expect((await eventsOf(p, 'landed'))[0].merged).toBeUndefined();
  });

  test("a merge that breaks the other task's own check goes to an agent, and the task keeps its subject", async () => {
    const p = project({
      plan: planOf('One\n  - check: test "$(tail -n 1 list.md)" = "- T1"', 'Two'),
      files: { 'list.md': '- start\n' },
      config: { review: 'never' },
      async agent(a) {
        a.signal(a.task);
        await a.waitFor(a.task === 'T1' ? 'T2' : 'landed');
        if (a.attempt === 1) a.fs.appendFileSync('list.md', `- ${a.task}\n`);
        else a.write('list.md', '- start\n- T2\n- T1\n');
        a.finish();
        return a.attempt === 1 ? `feat: ${a.task}` : 'fix: repair the merge';
      },
    });
    const running = p.run('build --parallel 2');
    await expect.poll(() => p.landed()).toEqual(['T1']);
    p.signal('landed');
    expect((await running).code).toBe(0);
    expect(p.calls()[2].brief).toMatch(/merged with yours in list\.md[^]*tail -n 1/);
    expect(subjects(p).slice(0, 2)).toEqual(['feat: T2', 'feat: T1']);
  });
});

describe('edits of the same line', () => {
  test('cost each task one more call and no attempt, and keep its subject', async () => {
    const p = project({
      plan: tasks(5),
      files: { 'names.txt': 'start\n' },
      async agent(a) {
        a.signal(a.task);
        for (const id of ['T1', 'T2', 'T3', 'T4', 'T5']) await a.waitFor(id);
        const others = a.fs.readFileSync('names.txt', 'utf8').match(/T\d/g) ?? [];
        a.write('names.txt', `${[...new Set([...others, a.task])].sort().join(' ')}\n`);
        a.finish();
        return a.attempt === 1 ? `feat: add ${a.task}` : 'fix: resolve conflict';
      },
    });
    const run = await exits(p, 0, 'build --parallel 5');
    expect(p.read('names.txt')).toBe('T1 T2 T3 T4 T5\n');
    expect(p.calls()).toHaveLength(9);
    expect(new Set((await eventsOf(p, 'attempt-started')).map(({ attempt }) => attempt))).toEqual(new Set([1]));
    expect(run.stdout.match(/^\S+ conflict T/gm)).toHaveLength(4);
    expect(subjects(p).slice(0, 5).reverse()).toEqual(p.landed().map((id) => `feat: add ${id}`));
    expect([changes(p), keptRefs(p)]).toEqual(['', []]);
  });

  test.each([
    ['gives up', 'build --parallel 3', 3],
    ['is out of calls', 'build 3 --parallel 3', 0],
  ])('a task that %s lets those that wait for its file go on', async (_, command, code) => {
    const p = project({
      plan: tasks(3),
      files: { 'names.txt': 'start\n' },
      async agent(a) {
        a.signal(a.task);
        for (const id of ['T1', 'T2', 'T3']) await a.waitFor(id);
        if (a.attempt > 1) return a.note('blocked: too hard');
        a.write('names.txt');
        a.finish();
      },
    });
    const run = await p.run(command);
    expect([run.code === 3 || run.code === code, p.landed().length], run.output).toEqual([true, 1]);
    expect(await eventsOf(p, 'rejected')).toMatchObject([{ isFree: true }, { isFree: true }]);
  });
});

describe('packages', () => {
  async function withRegistry(count, agent) {
    const registry = await npmRegistry();
    for (const name of ['old', 't1', 't2', 't3', 't4', 't5']) registry.publish(name, '1.0.0');
    const p = project({
      plan: tasks(count),
      files: { '.gitignore': 'node_modules\n', 'package.json': '{\n  "name": "app"\n}\n' },
      config: { setup: 'npm ci', checks: ['for file in T*.js; do test ! -f $file || node $file || exit 1; done'] },
      env: { npm_config_registry: registry.url, npm_config_audit: 'false', npm_config_prefer_online: 'true' },
      data: count,
      agent,
    });
    await promisify(exec)('npm install old', { cwd: p.root, env: p.env });
    p.commit();
    registry.publish('old', '1.1.0');
    return p;
  }
  const locked = (p) =>
    Object.entries(JSON.parse(p.read('package-lock.json')).packages)
      .slice(1)
      .map(([path, { version }]) => `${path.replace('node_modules/', '')}@${version}`);

  test('five tasks that each add one take five calls, and nothing else is upgraded', async () => {
    const p = await withRegistry(5, async (a, count) => {
      a.signal(a.task);
      for (let id = 1; id <= count; id++) await a.waitFor(`T${id}`);
      a.sh(`npm install --package-lock-only ${a.task.toLowerCase()}`);
      a.write(`${a.task}.js`, `require('${a.task.toLowerCase()}');\n`);
      a.tick();
    });
    await exits(p, 0, 'build --parallel 5');
    expect(p.calls()).toHaveLength(5);
    expect(Object.keys(JSON.parse(p.read('package.json')).dependencies)).toEqual(['old', 't1', 't2', 't3', 't4', 't5']);
    expect(locked(p)).toEqual(['old', 't1', 't2', 't3', 't4', 't5'].map((name) => `${name}@1.0.0`));
    expect((await p.run('report')).stdout).toMatch(/package-lock\.json`: made again/);
  });

  test('an upgrade in the lockfile alone is not undone', async () => {
    const p = await withRegistry(2, async (a) => {
      a.signal(a.task);
      await a.waitFor(a.task === 'T1' ? 'T2' : 'landed');
      if (a.attempt > 1) a.sh('git checkout HEAD package-lock.json');
      a.sh(`npm install --package-lock-only ${a.task.toLowerCase()}`);
      if (a.task === 'T2') a.sh('npm update --package-lock-only old');
      a.tick();
    });
    const running = p.run('build --parallel 2');
    await expect.poll(() => p.landed()).toEqual(['T1']);
    p.signal('landed');
    const run = await running;
    expect([run.code, locked(p)], run.output).toEqual([0, ['old@1.1.0', 't1@1.0.0', 't2@1.0.0']]);
    expect(run.output).not.toContain('failed');
  });
});
