import { join as shellWords } from 'shlex';
import { expect, inject, test } from 'vitest';
import { listing } from '../support/listing.js';
import { planOf, project } from '../support/project.js';

const FILE = '.vralphy/memories.md';
const RALPH = '.ralph/agent/memories.md';
const entry = (id, text) => `### ${id}\n> ${text}\n<!-- tags: old | created: 2026-01-01 -->\n\n`;
const contents = async (p, args) => (await p.json(`memory ${args}`)).lessons.map(({ content }) => content);

test('lessons are added side by side, found, shown and deleted, and hold no secret', async () => {
  const secret = 'Zq81xkP0aa93LmWv';
  const p = project({
    files: { [RALPH]: `## Decisions\n\n${entry('mem-1-aaaa', 'Use UTC')}` },
    env: { DB_PASSWORD: secret },
  });
  const texts = ['One', 'Two', `Log in with ${secret} or ghp_${'a1'.repeat(18)}`];
  await Promise.all(texts.map((text) => p.run(['memory', 'add', text, '-t', 'fix', '--tags', 'db, Login'])));
  expect(p.read(FILE)).toContain('> Log in with [redacted DB_PASSWORD] or [redacted]\n<!-- tags: db, login |');
  expect((await p.run('memory add Two')).stdout).toContain('Already known');
  await p.run('memory add Three --dry-run');
  expect(await contents(p, 'list --tags login')).toHaveLength(3);
  expect(await contents(p, 'search utc -t decision')).toEqual(['Use UTC']);
  expect((await p.run('memory prime utc --budget 20')).stdout).toMatch(/^- decision: Use UTC\n/);
  expect((await p.run('memory show aaaa')).stdout).toContain('mem-1-aaaa · decision · old');
  expect((await listing(p, 'memory show aaaa')).id).toBe('mem-1-aaaa');
  await p.run('memory delete mem-1-aaaa');
  expect(p.read(RALPH)).toBe('## Decisions\n');
  expect((await p.run('memory add x -t hunch')).code).toBe(2);
});

test.each([1, 2])(
  "with %i at work, a parked task's lesson reaches later briefs and its own commit",
  async (parallel) => {
    const p = project({
      plan: planOf('One', 'Two', 'Three\n  - after: T2'),
      config: { parallel },
      data: shellWords([inject('cli')]),
      async agent(a, cli) {
        a.sh(`node ${cli} memory add 'Learned in ${a.task}'`);
        if (a.task === 'T1') {
          a.signal('learned');
          return a.note('blocked: no way');
        }
        await a.waitFor('learned');
        return a.finish();
      },
    });
    await p.run('build');
    expect(p.landed()).toEqual(['T2', 'T3']);
    expect(p.calls().at(-1).brief).toMatch(/Learned in T1.*# Your task/s);
    expect(
      p
        .git('show', `HEAD:${FILE}`)
        .match(/Learned in T\d/g)
        .sort(),
    ).toEqual([1, 2, 3].map((n) => `Learned in T${n}`));
    expect(new Set(p.git('log', '--format=%s', '--', FILE).split('\n'))).toEqual(
      new Set(['chore: keep what the agents learned']),
    );
    expect(p.git('status', '--porcelain')).toBe('');
  },
);

test("a user's lesson during a run is no task's work, and outlives a killed run", async () => {
  const p = project({ agent: (a) => (a.call === 1 ? a.hang() : a.finish()) });
  const killed = p.run('build');
  await p.waitFor('hanging');
  await p.run('memory add Meanwhile');
  expect(p.exists(FILE)).toBe(false);
  killed.child.kill('SIGKILL');
  await killed;
  expect((await p.run('build')).code).toBe(0);
  expect(p.calls()[1].brief).toContain('Meanwhile');
  expect(p.git('show', `HEAD:${FILE}`)).toContain('Meanwhile');
});

test("a loop's lessons merge with those that were added meanwhile", async () => {
  const p = project({
    data: shellWords([inject('cli')]),
    agent(a, cli) {
      a.sh(`node ${cli} memory add There`);
      a.finish();
    },
  });
  await p.run('build --worktree --branch side');
  p.commit({ [FILE]: `## Context\n\n${entry('mem-1-aaaa', 'Here')}` });
  expect((await p.run('loops merge side')).code).toBe(0);
  expect(p.read(FILE).match(/^> .*/gm).sort()).toEqual(['> Here', '> There']);
  expect(p.git('status', '--porcelain')).toBe('');
});

test('a brief stays under 6 KB with 500 skills and 500 lessons, and a skill can be shown whole', async () => {
  const skill = (n) => [
    `.claude/skills/s${n}.md`,
    `---\nname: widget${n}\ndescription: ${'Long words. '.repeat(40)}\n---\nBody ${n}\n`,
  ];
  const lessons = Array.from({ length: 500 }, (_, n) => entry(`mem-${n}-aaaa`, `About widget${n}`)).join('');
  const files = { ...Object.fromEntries(Array.from({ length: 500 }, (_, n) => skill(n))), [FILE]: lessons };
  const p = project({ files, plan: planOf('Tune widget417') });
  const brief = (await p.run('build --dry-run')).stdout.split('brief on stdin:\n')[1];
  expect(brief).toContain('# Lessons\n\n- context: About widget417\n');
  expect(brief).toContain('.claude/skills/s417.md');
  expect(Buffer.byteLength(brief)).toBeLessThan(6000);
  expect((await p.run('skills show Widget7')).stdout).toContain('Body 7');
});
