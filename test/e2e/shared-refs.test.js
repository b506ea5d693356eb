import { describe, expect, test } from 'vitest';
import { deathIsRecorded, exits } from '../support/checkout.js';
import { project } from '../support/project.js';

/** The agent runs `command`, and then waits for the signal `go`. */
function withRefs(command) {
  const p = project({
    files: { 'a.js': '1' },
    config: { review: 'never' },
    data: command,
    async agent(a, line) {
      if (a.call === 1) {
        a.sh(line);
        a.signal('done');
        await a.waitFor('go');
      }
      a.finish();
    },
  });
  p.git('switch', '-qc', 'feature');
  p.commit({ 'feature.js': '' });
  for (const name of ['gone', 'mine']) p.git('branch', name);
  p.git('tag', '-am', 'Release', 'v1');
  p.git('switch', '-q', 'main');
  p.write({ 'a.js': 'stashed' });
  p.git('stash', '-q');
  return p;
}

const CARELESS =
  'git branch -f feature main && git branch -D gone && git tag -f v1 && git stash clear && echo work > a.js && git stash';
const follow = (p, output, pattern) => {
  for (const [, advice] of output.matchAll(pattern)) p.git(...advice.split(' '));
};

// In the sandbox, an agent in a worktree cannot move the user's branches at all.
describe.each(['build --sandbox off', 'build --in-place'])('%s', (command) => {
  test.each([false, true])("the user's refs and stashes survive an agent (killed: %s)", async (isKilled) => {
    const p = withRefs(CARELESS);
    const read = () => [p.git('rev-parse', 'feature', 'gone', 'v1'), p.git('stash', 'list', '--format=%H')];
    const before = read();
    if (isKilled) {
      const killed = p.run(command);
      await p.waitFor('done');
      killed.child.kill('SIGKILL');
      await deathIsRecorded(p);
    }
    p.signal('go');
    const { output } = await exits(p, 0, command);
    follow(p, output, /get it back with: git (.+)/g);
    expect(read(), output).toEqual(before);
    expect(p.git('show', `${/git stash apply (\S+)/.exec(output)[1]}:a.js`)).toBe('work');
  });
});

test('what the user does to their refs meanwhile stands, with no warning', async () => {
  const p = withRefs('true');
  const running = exits(p, 0);
  await p.waitFor('done');
  p.git('branch', '-f', 'mine', 'main');
  p.write({ 'a.js': 'stashed too' });
  p.git('stash', '-q');
  const before = [p.git('rev-parse', 'mine'), p.git('stash', 'list')];
  p.signal('go');
  const { output } = await running;
  expect([p.git('rev-parse', 'mine'), p.git('stash', 'list')]).toEqual(before);
  expect(output).not.toMatch(/branch mine|stash/);
});

test("an agent's commit does not stay on the user's own branch", async () => {
  const p = withRefs('touch x && git add x && git commit -qm Unchecked && git update-ref refs/heads/main HEAD');
  p.signal('go');
  await exits(p, 0);
  expect(p.git('log', '--format=%s')).toBe('One\nBy the user');
});
