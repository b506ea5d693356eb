import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const FAKE_GH = fileURLToPath(new URL('../support/fake-gh.js', import.meta.url));

/** A project whose `main` tracks the remote's default branch, which is called `trunk`. */
function hosted(options) {
  const p = project(options);
  const [remote, file] = [join(p.base, 'remote.git'), join(p.base, 'pulls.json')];
  p.git('init', '--quiet', '--bare', '--initial-branch=trunk', remote);
  p.git('remote', 'add', 'origin', remote);
  p.git('push', '--quiet', '--set-upstream', 'origin', 'main:trunk');
  p.git('config', 'push.default', 'upstream');
  writeFiles(p.bin, { gh: `#!/bin/sh\nexec node '${FAKE_GH}' "$@"\n` });
  p.env.FAKE_GH_FILE = file;
  return Object.assign(p, {
    start: p.git('rev-parse', 'HEAD'),
    pulls: () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []),
    pushed: (branch) => p.git('-C', remote, 'for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`),
    async succeeds(args) {
      const result = await p.run(args);
      expect(result.code, result.output).toBe(0);
      return result.stdout;
    },
  });
}

test('build --pr opens one draft from a branch of its own, and the next build updates it, with no unverified commit', async () => {
  const secret = 'hunter2hunter2hunter2';
  const p = hosted({
    plan: planOf(`One ${secret}`, 'Two', 'Three'),
    env: { API_TOKEN: secret },
    async agent(a) {
      a.finish();
      if (a.task !== 'T3') return;
      a.sh('git add -A && git commit -m unverified');
      a.signal('committed');
      await a.waitFor('go');
    },
  });
  await p.succeeds('build --pr --dry-run');
  expect(p.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(await p.succeeds('build 1 --pr')).toContain('pull/1');
  const head = p.git('branch', '--show-current');
  expect(p.pulls()).toMatchObject([{ draft: true, head, base: 'trunk', body: expect.stringContaining('T1') }]);
  expect(JSON.stringify(p.pulls())).not.toMatch(new RegExp(`${secret}|${p.base}`));

  // Only in place can an agent commit on the branch itself.
  const building = p.run('build --pr --in-place');
  await p.waitFor('committed');
  await p.succeeds('report --pr');
  expect(p.pushed(head)).toBe(p.git('rev-parse', 'HEAD~'));
  p.signal('go');
  expect(await building).toMatchObject({ code: 0, stdout: expect.stringContaining('updated') });
  expect(p.pulls()).toMatchObject([{ body: expect.stringContaining('Three') }]);
  expect([p.pushed(head), p.pushed('trunk'), p.git('rev-parse', 'main')]).toEqual([
    p.git('rev-parse', head),
    p.start,
    p.start,
  ]);
});

test('what would stop the pull request stops the build before any engine call', async () => {
  const p = hosted();
  const refusal = async (args, env) => (await p.run(args, { env })).stderr;
  expect(await refusal('build --pr --branch trunk')).toContain('default branch');
  expect(await refusal('build --pr', { FAKE_GH_FAILS: 'status' })).toContain('gh auth login');
  expect(await refusal('build --pr --detach', { FAKE_GH_FAILS: 'list' })).toContain('list was refused');
  p.git('remote', 'remove', 'origin');
  expect(await refusal('build --pr')).toContain('needs a remote');
  rmSync(join(p.bin, 'gh'));
  expect(await refusal('build --pr')).toContain('not on your PATH');
  expect([p.calls(), p.git('branch', '--format=%(refname:short)')]).toEqual([[], 'main']);
});

test('an interrupt while gh is asked is not taken for a lost login', async () => {
  const p = hosted();
  writeFiles(p.bin, { gh: '#!/bin/sh\ntouch "$FAKE_ENGINE_DIR/signal-asked"; exec sleep 600\n' });
  const running = p.run('build --pr');
  await p.waitFor('asked');
  running.child.kill('SIGINT');
  expect(await running).toMatchObject({ code: 130, stderr: expect.stringContaining('Interrupted.') });
});

test('it works detached, in a worktree and in parallel', async () => {
  const p = hosted({ plan: planOf('One', 'Two') });
  await p.succeeds('build --pr --worktree --parallel 2 --detach');
  await expect.poll(p.pulls).toHaveLength(1);
  const [{ head }] = p.pulls();
  expect(p.git('ls-tree', '--name-only', p.pushed(head))).toContain('T1.txt\nT2.txt');
  expect([p.git('rev-parse', 'HEAD'), p.pushed('trunk')]).toEqual([p.start, p.start]);
});

test('status tells how the pull request of a detached run went', async () => {
  const p = hosted();
  await p.run('build --pr --detach', { env: { FAKE_GH_FAILS: 'create' } });
  await expect.poll(() => p.succeeds('status')).toMatch(/create was refused[^]*--pr/);
  await p.succeeds('report --pr');
  expect((await p.json('status')).run.handOver).toContain('pull/1');
  expect(await p.succeeds('events')).toContain('pull/1');
});

test('report --pr leaves the default branch alone, follows a drop, and never forces', async () => {
  const p = hosted({ plan: planOf('One', 'Two') });
  p.git('branch', '--move', 'trunk');
  p.write({ '.git/hooks/commit-msg': '#!/bin/sh\nprintf "\\nA hook wrote this below the trailers.\\n" >> "$1"\n' });
  await p.succeeds('build');
  const built = p.git('rev-parse', 'HEAD');
  p.commit({ 'later.txt': 'mine' });
  const mine = p.git('rev-parse', 'HEAD');
  expect(await p.succeeds('report --pr --dry-run')).toContain('would push');
  expect(p.pulls()).toEqual([]);
  await p.succeeds('report --pr');
  const [{ head }] = p.pulls();
  expect([p.pushed(head), p.pushed('trunk'), p.git('rev-parse', 'HEAD')]).toEqual([built, p.start, mine]);
  expect(p.git('branch', '--show-current')).toBe('trunk');

  await p.succeeds('review drop T2');
  await p.succeeds('report --pr');
  expect([p.pulls().length, p.pushed(head)]).toEqual([1, p.git('rev-parse', 'HEAD')]);

  const theirs = p.git('commit-tree', '-p', 'HEAD', '-m', 'By a colleague', 'HEAD^{tree}');
  p.git('push', '--quiet', 'origin', `${theirs}:refs/heads/${head}`);
  expect((await p.run('report --pr')).code).toBe(1);
  expect(p.pushed(head)).toBe(theirs);
});

test('a pull request that failed can be opened later, from the same branch, and status tells how it went', async () => {
  const p = hosted();
  const failed = await p.run('build --pr --branch topic', { env: { FAKE_GH_FAILS: 'create' } });
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/create was refused[^]*vralphy report \S+ --pr/),
  });
  expect(await p.succeeds('status')).toMatch(/create was refused[^]*--pr/);
  await p.succeeds('report --pr');
  expect(p.pulls()).toMatchObject([{ head: 'topic', base: 'trunk' }]);
  expect((await p.json('status')).run.handOver).toContain('pull/1');
  expect(await p.succeeds('events')).toContain('pull/1');
});
