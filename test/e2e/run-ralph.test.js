import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { SKIP_TIME } from '../support/night.js';
import { CHECK, project } from '../support/project.js';

const AGENT = 'agent: claude -p --dangerously-skip-permissions';
const ralph = (front, body = 'Work.') => `---\n${AGENT}\n${front}\n---\n${body}\n`;
const bare = (files, more) => project({ plan: null, config: null, agent: () => 'Did it.', files, ...more });
const SIGNAL = 'completion_signal: DONE\nstop_on_completion_signal: true';

describe('run, with a RALPH.md', () => {
  it('fills in commands and arguments, rereads the body, and works with no git or init', async () => {
    const front = `credit: false
args: [dir, focus, model]
commands:
  - { name: echo, run: 'echo {{ args.focus }} {{ args.absent }}' }
  - { name: here, run: ./here.sh }
  - { name: slow, run: sh -c 'echo early; touch $FAKE_ENGINE_DIR/signal-stuck-$$; exec sleep 600', timeout: 300 }`;
    const body = `{{ ralph.name }} {{ralph.iteration}}/{{ ralph.max_iterations }}<!-- hidden --> \${{ github.sha }}
{{ args.dir }}|{{ args.model }}|{{ args.extra }}|{{ commands.echo }}|{{ commands.here }}|{{ commands.slow }}`;
    const p = bare(
      {
        '.agents/ralphs/docs/RALPH.md': ralph(front, body),
        '.agents/ralphs/docs/here.sh': '#!/bin/sh\nbasename "$PWD" >&2; exit 1\n',
      },
      {
        git: false,
        env: SKIP_TIME,
        agent: (a) => a.write('.agents/ralphs/docs/RALPH.md', '---\n---\nTurn {{ ralph.iteration }}'),
      },
    );
    const focus = "it's; $HOME {{ args.dir }}";
    const args = ['--focus', focus, '-n', '2', '--model=big', '--extra=1', '--log-dir', 'logs', '--', '--verbose'];
    const { code, stdout } = await p.run(['run', 'docs', ...args]);

    expect(code).toBe(0);
    expect(p.calls().map(({ brief }) => brief)).toEqual([
      `docs 1/2 \${{ github.sha }}\n--verbose|big|1|${focus}|docs|early\n[Command 'slow' timed out after 300s — output may be incomplete]`,
      'Turn 2',
    ]);
    expect(p.calls()[0]).toMatchObject({ role: 'run', args: expect.not.arrayContaining(['big']) });
    expect(stdout).toMatch(/iteration 2 .*\$0\.25[^]*Made 2 iterations/);
    expect(readdirSync(p.path('logs')).map((name) => name.slice(0, 4))).toEqual(['001_', '002_']);
    expect(readdirSync(p.root).sort()).toEqual(['.agents', 'logs']);
    const [status, all] = await Promise.all(['status', 'report --all'].map(p.json));
    const [report, logs] = await Promise.all([p.run('report'), p.run('logs')]);
    expect(all.runs).toMatchObject([{ verdict: expect.stringMatching(/^2 iterations .*\$0\.50/) }]);
    expect(status.run).toMatchObject({ state: 'count', costUsd: 0.5, iterations: { ended: 2, failed: 0 } });
    expect(status.run.folder).toContain(`${p.home}/.local/state/vralphy/`);
    expect(report.stdout).toMatch(/\| 2 \| ok \|/);
    expect(logs.stdout).toContain('iteration 2');
  });

  it("believes the signal only on green, keeps the agent's commits, and leaves the user's work alone", async () => {
    const p = bare(
      { 'RALPH.md': ralph(SIGNAL, 'Say <promise>DONE</promise> at the very end.'), 'mine.txt': 'old' },
      {
        config: { checks: [CHECK] },
        agent(a) {
          if (a.call === 1) return a.brief;
          if (a.call === 2) a.write('broken', 'the widget is bent');
          else a.sh('rm broken; touch work; git add work; git commit -qm "Fix it" work');
          return 'All there.\n<promise>DONE</promise>';
        },
      },
    );
    p.write({ 'mine.txt': 'edited' });
    const { code, stdout } = await p.run('run . -n 9');

    expect(code).toBe(0);
    expect(p.calls().map(({ brief }) => brief.includes('the widget is bent'))).toEqual([false, false, true]);
    expect(p.calls()[0].brief).toContain('Co-authored-by: vralphy');
    expect(stdout).toMatch(/Fix it[^]*3 iterations, 1 failed, 1 commit .* checks green/);
    expect([p.git('log', '-1', '--format=%s'), p.git('status', '--short')]).toEqual(['Fix it', ' M mine.txt']);
  });

  it('refuses a bad file, a missing program or a mistyped flag before any call', async () => {
    const p = bare({
      'good/RALPH.md': ralph(''),
      'piped/RALPH.md': ralph('commands:\n  - name: a\n    run: npm test | tail'),
      'absent/RALPH.md': ralph('commands:\n  - name: a\n    run: no-such-program'),
    });
    const refusals = {
      piped: /piped\/RALPH.md:5: .*needs a shell/,
      absent: /absent\/RALPH.md:5: .*"no-such-program"/,
      'good --budgte 5': /Did you mean --budget/,
      'good -n 0': /-n cannot be "0"/,
      'good -t codex': /--tool codex/,
      nowhere: /"nowhere" is not a file/,
    };
    for (const [args, message] of Object.entries(refusals))
      expect(await p.run(`run ${args}`)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(p.calls()).toEqual([]);
  });

  it('runs any program as the agent, goes on after a failure, and stops at one with -s', async () => {
    const p = bare({
      'RALPH.md': '---\nagent: ./agent.sh\n---\nGo.',
      'agent.sh': '#!/bin/sh\necho >> calls; exit 7\n',
    });
    expect(await p.run('run . -n 4 --retry-base 0.01')).toMatchObject({
      code: 1,
      output: expect.stringMatching(/code 7/),
    });
    expect((await p.run('run . -s')).code).toBe(1);
    expect(p.read('calls')).toHaveLength(5);
  });

  it('pauses and stops from another process, and holds a folder that has no git', async () => {
    const agent = async (a) => {
      a.signal('in');
      await a.waitFor('go');
    };
    const p = bare({ 'RALPH.md': ralph('') }, { git: false, agent });
    const running = p.run('run');
    await p.waitFor('in');
    expect(await p.run('run')).toMatchObject({ code: 2, stderr: expect.stringContaining('Another vralphy run') });
    await p.run('pause');
    expect((await p.run('status')).stdout).toMatch(/RALPH.md · paused[^]*iteration 1/);
    await p.run('stop');
    p.signal('go');
    expect(await running).toMatchObject({ code: 0, stdout: expect.stringContaining('Stopped') });
    expect(p.calls()).toHaveLength(1);
  });

  it('scaffolds a file that runs, and a dry run starts and writes nothing', async () => {
    const p = bare({});
    expect((await p.run('scaffold tidy')).code).toBe(0);
    expect((await p.run('scaffold tidy')).code).toBe(2);
    const { code, output } = await p.run('run tidy errors --dry-run --name s -l logs');
    expect(code).toBe(0);
    expect(output).toMatch(/\[the output of: git log --oneline -10\][^]*only that one\. errors/);
    expect(output).not.toContain('<!--');
    expect([p.calls(), p.exists('.ralph'), p.exists('logs'), p.exists('.git/vralphy')]).toEqual([
      [],
      false,
      false,
      false,
    ]);
  });
});
