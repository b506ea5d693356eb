import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planOf, project } from '../support/project.js';
import { inShell } from '../support/shell.js';
import { hasTmux } from '../support/terminal.js';

async function talks(a) {
  const say = (...content) => a.emit({ type: 'assistant', message: { content } });
  say({ type: 'text', text: `\x1b[31mWorking on ${a.task}\x1b]0;title\x07` });
  say({ type: 'tool_use', name: 'Bash', input: { command: 'seq 100' } });
  const content = Array.from({ length: 100 }, (_, at) => `line ${at + 1}`).join('\n');
  a.emit({ type: 'user', message: { content: [{ type: 'tool_result', content }] } });
  a.signal(a.task);
  await a.waitFor('go');
  a.finish();
}

test('build --json, events -f and the journal have the same lines, and logs -f follows along', async () => {
  const p = project({ plan: planOf('One', 'Two'), agent: talks, config: { checks: ['echo all good'] } });
  const building = p.run('build --json');
  await p.waitFor('T1');
  const [events, logs] = [p.run('events --json -f'), p.run('logs -f')];
  await expect.poll(() => logs.text.stdout).toContain('line 100');
  p.signal('go');
  const { stdout } = await building;
  expect(readFileSync(join((await p.json('status')).run.folder, 'journal.jsonl'), 'utf8')).toBe(stdout);
  expect(await events).toMatchObject({ code: 0, stdout });

  const followed = (await logs).stdout;
  expect(followed).toMatch(/T1 One · attempt 1 · build by claude.*\nWorking on T1\n> running seq 100\n +line 1\n/);
  expect(followed).toMatch(/92 more lines.*Done\.\n\n.*T1 One · attempt 1 · check echo all good\nall good\n── passed/s);
  const [whole, one, none, readable] = await Promise.all(
    ['logs', 'logs t2', 'logs T9', 'events'].map((args) => p.run(args)),
  );
  expect(whole.stdout).toBe(followed);
  expect(one.stdout.match(/Working on T\d/g)).toEqual(['Working on T2']);
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('T9') });
  expect(readable.stdout).toMatch(/done +T2 Two/);
});

test("workers' lines are labelled, and following ends when the run dies", async () => {
  const p = project({ plan: planOf('One', 'Two'), agent: talks });
  const building = p.run('build --parallel 2');
  await Promise.all([p.waitFor('T1'), p.waitFor('T2')]);
  const logs = p.run('logs -f');
  await expect.poll(() => logs.text.stdout.match(/^\[\d\](?= Working on)/gm)?.sort()).toEqual(['[1]', '[2]']);
  building.child.kill('SIGKILL');
  expect((await logs).code).toBe(0);
  const passages = (await p.run('logs 2 --json')).stdout.trim().split('\n').map(JSON.parse);
  expect(passages[2]).toMatchObject({ source: { task: { id: 'T2' } }, kind: 'action', text: 'running seq 100' });
});

describe.runIf(hasTmux)('keys', () => {
  const build = 'node "$CLI" build';

  test('show output, pause, resume and stop', async () => {
    const p = project({ plan: planOf('One', 'Two'), agent: talks });
    const shell = inShell(p);
    shell.type(`${build}; echo "exit $?"; /bin/stty -a`);
    await p.waitFor('T1');
    await shell.sees('p pause · s stop');
    for (const [key, shown] of [
      ['o', 'Working on T1'],
      ['p', 'p resume'],
      ['p', 'resumed'],
      ['s', 'stopping'],
    ]) {
      shell.press(key);
      await shell.sees(shown);
    }
    p.signal('go');
    await shell.sees(/exit 0.* icanon .*\secho\s/s);
    expect(p.landed()).toEqual(['T1']);
  });

  test('leave Ctrl+Z, the background and Ctrl+C as they are', async () => {
    const p = project({ agent: (a) => a.hang() });
    const shell = inShell(p);
    shell.type(build);
    await shell.sees('p pause');
    shell.press('C-z');
    await shell.sees(/Stopped|Suspended/);
    shell.type('bg');
    shell.type('node "$CLI" pause; jobs');
    await shell.sees(/Paused.*Running/s);
    shell.type('fg; echo "exit $?"; /bin/stty -a');
    await shell.sees('p resume');
    shell.press('C-c');
    await shell.sees(/exit 130.* icanon .*\secho\s/s);
  });
});
