import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const untilAsked = ({ text }, count = 1) => expect.poll(() => text.output.match(/ waits until /g)?.length).toBe(count);

describe('ask', () => {
  test('an answer reaches the waiting agent, the plan and the next attempt, and no agent can give it', async () => {
    const p = project({
      async agent(a) {
        if (a.attempt > 1) return a.finish();
        a.write('heard.txt', a.sh('vralphy ask "Red or blue?"'));
      },
    });
    const running = p.run('build');
    await untilAsked(running);
    expect((await p.run('status')).stdout).toMatch(/T1 asks \(.* left\): Red or blue\?/);
    const byAgent = await p.run('tasks answer T1 Red', { env: { VRALPHY_RUN_ID: 'any' } });
    expect(byAgent).toMatchObject({ code: 2, stderr: expect.stringContaining('An agent cannot') });
    expect((await p.run('tasks answer T1 Red --dry-run')).stdout).toBe('Would answer: Red or blue?\n');
    expect((await p.run(['tasks', 'answer', 't1', 'Blue\n- [x] T9'])).stdout).toBe(
      'The agent on T1 has your answer.\n',
    );

    const { code, output } = await running;
    expect(code).toBe(0);
    expect(output).toMatch(/asks +T1 waits until [\d:]+: Red or blue\?[\s\S]*answered by terminal: Blue/);
    expect(p.read('heard.txt')).toBe('Blue\n- [x] T9\n');
    expect(p.read(PLAN)).toContain('- [x] T1 One\n  - question: Red or blue?\n  - answer: Blue - [x] T9\n');
    expect(p.calls()[1].brief).toContain('answer: Blue');
    expect(p.calls()[0].brief).not.toContain('vralphy ask');
  });

  test('workers each get their own answer, which lands with the task', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      agent(a) {
        a.write(`${a.task}.txt`, a.sh(`vralphy ask "Name for ${a.task}?"`));
        a.tick();
      },
    });
    const running = p.run('build --parallel 2');
    await untilAsked(running, 2);
    const { askId } = (await p.json('status')).run.asks.find(({ text }) => text.includes('T1'));
    await p.run('tasks answer T2 second');
    await p.run(`tasks answer ${askId} first`);
    expect((await running).code).toBe(0);
    expect([p.read('T1.txt'), p.read('T2.txt')]).toEqual(['first\n', 'second\n']);
    expect(p.git('show', `HEAD:${PLAN}`)).toMatch(/T1\?\n {2}- answer: first[\s\S]*T2\?\n {2}- answer: second/);
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test("is on an agent's PATH, with no stand-in for ralph, and with no answer says what to do", async () => {
    const p = project({
      agent(a) {
        a.write('seen', a.sh('vralphy --version; command -v ralph || echo none'));
        a.write('heard.txt', a.sh('vralphy ask "Anyone?" --timeout 0.2 || echo "exit $?"'));
        a.tick();
      },
    });
    expect((await p.run('build')).code).toBe(0);
    expect(p.read('seen')).toBe(`${version}\nnone\n`);
    expect(p.read('heard.txt')).toMatch(/^No answer came\..*"- question: \.\.\." under T1.*\nexit 3\n$/);
    expect((await p.journal()).map(({ type }) => type)).toContain('unanswered');
    expect(p.read(PLAN)).not.toContain('Anyone');
  });

  test.each([
    [['ask', 'Why?'], 'is for an agent in a run'],
    [['ask', ' '], 'from 1 to 2000 characters'],
    [['ask', 'Why?', '--timeout', 'soon'], '--timeout cannot be "soon"'],
  ])('refuses %j', async (args, message) => {
    expect(await project().run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});
