import { describe, expect, test } from 'vitest';
import { savedFiles } from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';
import { hasTmux, inTerminal } from '../support/terminal.js';

const WIDE = 'トークンを更新する'.repeat(6);
const ESCAPE = '\u001b';

describe.skipIf(!hasTmux)('a run', () => {
  test('has lines that fit, and under them a live footer that Ctrl+C takes away', async () => {
    const p = project({
      plan: planOf(`${WIDE} 🎉`, `${'A long title '.repeat(9)}`.trim(), `CSV ${WIDE}`),
      config: { budget: 40 },
      data: `\u001b[2J\u001b]0;title\u0007${WIDE}`,
      async agent(a, noise) {
        if (a.task === 'T2') return a.note(`question: ${'Up or down? '.repeat(9)}`);
        a.finish();
        if (a.call === 1) return a.write('broken', `FAIL ${noise}\n`);
        if (a.call === 2) return a.fs.rmSync('broken');
        const use = { type: 'tool_use', id: 'a', name: 'Bash', input: { command: `echo ${noise}` } };
        a.emit({ type: 'assistant', message: { content: [use] } });
        return a.hang();
      },
    });
    const terminal = inTerminal(p, 'build');

    await p.waitFor('hanging');
    const live = await terminal.sees(/── p pause.*\nT3 CSV .*\n1 done, 1 parked, 1 left .*\$0\.75 of \$40.*$/);
    expect(live).toMatch(
      /^vralphy build · 3 open tasks.*rejected T1 .*done +T1 [^\n]*… [^\n]* [0-9a-f]{7}\n.*question T2 .*tasks answer T2/s,
    );
    expect(terminal.coloured()).toContain(`${ESCAPE}[32mdone`);
    terminal.press('C-c');

    const { code, text } = await terminal.ended();
    expect(code).toBe(130);
    expect(text).toMatch(/Interrupted\.\n1 verified, 1 parked, 1 left/);
    expect(text).not.toContain('──');
    expect(terminal.unbroken().split('\n')).toHaveLength(text.split('\n').length);
    expect(savedFiles(p, 'T3')).toEqual(['T3.txt']);
  });

  test('counts down a wait, with no colour under NO_COLOR', async () => {
    const p = project({ agent: (a) => a.fail('rate_limit', "You've hit your limit", { api_error_status: 429 }) });
    const terminal = inTerminal(p, 'build', { NO_COLOR: '1' });
    await terminal.sees(/waiting +until \d\d:\d\d.*── p pause.*\ngoing on in /s);
    expect(terminal.coloured()).not.toContain(ESCAPE);
    terminal.press('C-c');
    expect((await terminal.ended()).code).toBe(130);
  });
});

describe.skipIf(!hasTmux)('questions', () => {
  const uninitialised = (options) =>
    project({ plan: null, config: null, agent: () => '# Guide by the engine', ...options });

  test('init offers git init, and --approve shows the guide before it is saved', async () => {
    const p = uninitialised({ git: false });
    const terminal = inTerminal(p, 'init --approve');
    await terminal.answer('Run git init?');
    await terminal.sees(/Guide by the engine.*Save this guide\?/s);
    expect(p.exists('.vralphy/AGENTS.md')).toBe(false);
    terminal.press('Enter');
    expect((await terminal.ended()).code).toBe(0);
    expect(p.exists('.git/HEAD')).toBe(true);
    expect(p.read('.vralphy/AGENTS.md')).toBe('# Guide by the engine\n');
  });

  test('init offers to push where there is a remote, and a refused guide is not saved', async () => {
    const p = uninitialised();
    p.git('remote', 'add', 'origin', p.path('../remote.git'));
    const terminal = inTerminal(p, 'init --approve');
    await terminal.answer('Push each verified commit?', 'y');
    await terminal.answer('Save this guide?', 'n');
    await terminal.ended();
    expect(JSON.parse(p.read('.vralphy/config.json')).push).toBe(true);
    expect(p.read('.vralphy/AGENTS.md')).not.toContain('by the engine');
  });

  test.each([
    [['Enter'], 0, true],
    [['C-c'], 130, true],
    [['y', 'Enter'], 0, false],
  ])('cleanup, answered with %j', async (keys, code, isKept) => {
    const p = project();
    const terminal = inTerminal(p, 'cleanup');
    await terminal.sees('Remove these?');
    terminal.press(...keys);
    expect((await terminal.ended()).code).toBe(code);
    expect(p.exists(PLAN)).toBe(isKept);
  });

  async function buildWithChanges(...keys) {
    const p = project({ files: { 'a.js': 'old\n' } });
    p.write({ 'a.js': 'mine\n' });
    const terminal = inTerminal(p, 'build --in-place');
    await terminal.answer(/a\.js.*separate worktree/s, ...keys);
    const { code, text } = await terminal.ended();
    expect(code, text).toBe(0);
    expect(p.read('a.js')).toBe('mine\n');
    return p;
  }

  test('a build in place can commit uncommitted changes, apart from the task', async () => {
    const p = await buildWithChanges('Down');
    expect(p.git('log', '-2', '--format=%s')).toBe('One\nchore: save work in progress');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test('a build in place can leave them be, and work in a worktree', async () => {
    const p = await buildWithChanges();
    expect(p.git('status', '--porcelain')).toBe(' M a.js');
    expect(p.landed()).toEqual([]);
    expect(p.git('log', '--branches=vralphy', '--format=%s')).toContain('One');
  });
});
