import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mockTelegram, OWNER, TOKEN } from '../support/mock-telegram.js';
import { PLAN, planOf, project } from '../support/project.js';

const headlines = ({ sent }) => sent.filter((one) => !one.reply_parameters).map(({ text }) => text.split('\n')[0]);

async function paired(options) {
  const telegram = await mockTelegram();
  return { telegram, p: project({ ...options, env: telegram.env }) };
}

/** So that no process outlives the test's folders. */
function untilNobodyPolls(p) {
  return expect.poll(() => readdirSync(join(p.home, '.local/state/vralphy/telegram/424242'))).not.toContain('lock');
}

function filesWith(folder, text) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => readFileSync(file, 'latin1').includes(text));
}

describe('Telegram', () => {
  test('onboard pairs the chat that has the code, and keeps the token to its owner', async () => {
    const telegram = await mockTelegram();
    const p = project({ env: { VRALPHY_TELEGRAM_API_ROOT: telegram.apiRoot } });
    expect(await p.json('bot status')).toEqual({ paired: false });
    const wrong = await p.run('bot onboard', { env: { VRALPHY_TELEGRAM_TOKEN: '1:revoked-token' } });
    expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining('wrong or revoked') });

    telegram.write('/start', { chat: 13 });
    const onboarding = p.run('bot onboard', { env: { VRALPHY_TELEGRAM_TOKEN: TOKEN } });
    await expect.poll(() => onboarding.text.stdout).toContain('Waiting');
    telegram.write('/start 000000000000', { chat: 13 });
    telegram.write(/\/start \w+/.exec(onboarding.text.stdout)[0]);
    expect((await onboarding).code).toBe(0);

    expect(statSync(join(p.home, '.config/vralphy/telegram.env')).mode & 0o777).toBe(0o600);
    expect((await p.run('bot test')).code).toBe(0);
    expect(await p.json('bot status')).toMatchObject({ paired: true, username: 'night_bot', chat: String(OWNER) });
    expect(telegram.sent.map((sent) => sent.chat_id)).toEqual([OWNER, OWNER]);
  });

  test('a run asks, is answered and steered, and gives its verdict, with nothing else started', async () => {
    const { telegram, p } = await paired({
      plan: planOf('One', 'Two'),
      config: { checks: ['env'] },
      async agent(a) {
        if (a.call === 1) return a.note('question: <b>Tabs</b> or /stop?');
        if (a.call === 2) a.write('heard.txt', a.sh('env > env.txt; vralphy ask "Which port?"'));
        a.finish();
      },
    });
    const stale = telegram.write('/stop now');
    const running = p.run('build');
    expect(await telegram.replyTo(stale)).toContain('before this run began');
    const [parked, asked] = [await telegram.heard(/Tabs/), await telegram.heard(/Which port/)];
    const [{ offset, length }] = parked.entities;
    expect(parked.text.slice(offset, offset + length)).toBe('One\n\n<b>Tabs</b> or /stop?');
    expect(parked.parse_mode).toBeUndefined();

    telegram.write('/stop now', { chat: 13 });
    telegram.write('Spaces', { chat: 13, replyTo: parked });
    expect(await telegram.tell('/status')).toMatch(/running[\s\S]*T2 is waiting for an answer[\s\S]*T1 asks/);
    expect(await telegram.tell('Tabs', { replyTo: parked })).toContain('T1 is open');
    expect(await telegram.tell(`/steer Be brief ${TOKEN}`)).toContain('The next brief');
    expect(await telegram.tell('/stop later')).toContain('No live run is called "later"');
    expect(await telegram.tell('/Pause@night_bot')).toContain('To go on: /resume');
    expect(await telegram.tell('8080', { replyTo: asked })).toContain('has your answer');
    await expect.poll(() => p.landed()).toEqual(['T2']);
    expect(await telegram.tell('/resume')).toContain('Resumed');

    const { code, output } = await running;
    await telegram.heard(/2 verified/);
    await untilNobodyPolls(p);
    expect(code).toBe(0);
    expect(p.read('heard.txt')).toBe('8080\n');
    expect(p.calls()[2].brief).toMatch(/vralphy ask[\s\S]*answer: Tabs[\s\S]*Be brief \[redacted/);
    expect(headlines(telegram)).toEqual(
      ['T1 has a question', 'T2 is waiting for an answer', 'build finished'].map((text) => `vralphy in repo: ${text}`),
    );
    expect(telegram.sent.filter((sent) => sent.chat_id !== OWNER)).toEqual([]);
    expect(p.read('env.txt')).not.toContain('TELEGRAM_TOKEN');
    expect([output.includes(TOKEN), filesWith(p.base, TOKEN)]).toEqual([false, []]);
  });

  test('the daemon and a run share one poller, hand over, and send nothing twice', async () => {
    const { telegram, p } = await paired({
      plan: planOf('One', 'Two'),
      agent: (a) => (a.task === 'T1' ? a.note('question: Which?') : a.hang()),
    });
    const first = p.run('bot daemon');
    await telegram.untilPolled();
    expect(await telegram.tell('/pause')).toBe('No run is under way.');
    const running = p.run('build');
    const question = await telegram.heard(/Which/);
    await p.waitFor('hanging');
    // Dated in the second in which the run began, a message could as well be from before it.
    const date = Math.floor(Date.parse((await p.json('status')).run.startedAt) / 1000);
    first.child.kill('SIGTERM');
    await first;
    expect(await telegram.tell('/stop now', { date })).toContain('Stopping now');
    await running;
    await telegram.heard(/build ended/);

    const second = p.run('bot daemon');
    await expect.poll(() => second.text.stderr).toContain('Listening');
    expect(await telegram.tell('This one', { replyTo: question })).toContain('T1 is open');
    expect(p.read(PLAN)).toContain('answer: This one');
    expect(await telegram.tell('/status')).toContain('repo: 2 open');
    second.child.kill('SIGTERM');
    await second;
    expect(headlines(telegram)).toHaveLength(2);
    expect(telegram.conflicts).toBe(0);
  });

  test('an answer goes to the one plan that has the question, in a worktree too, and never to another question', async () => {
    const agent = (a) => a.note('question: Which?');
    const { telegram, p } = await paired({ agent });
    const other = project({ folder: 'other', agent, env: { ...telegram.env, HOME: p.home } });
    const daemon = p.run('bot daemon');
    await telegram.untilPolled();
    await other.run('build');
    const question = await telegram.heard(/other: T1 has a question/);
    await p.run('build --worktree');
    expect(await telegram.tell('/status')).toMatch(/1 parked\nRun [\s\S]*T1 asks: Which/);
    expect(await telegram.tell('/answer T1 Both')).toContain('Reply to the message');

    other.write({ [PLAN]: planOf('Clean up\n  - question: Drop the tables?') });
    expect(await telegram.tell('Yes', { replyTo: question })).toContain('no longer has that question');
    expect(other.read(PLAN)).not.toContain('answer:');
    other.write({ [PLAN]: planOf('Clean up') });
    expect(await telegram.tell('/answer t1 This one')).toMatch(/^(?!other).+: T1 is open/);
    expect(await telegram.tell('/status')).toContain('1 open, 0 done, 0 parked');
    expect(p.read(PLAN) + other.read(PLAN)).not.toContain('answer:');
    expect(await telegram.tell('/answer T1 Again')).toContain('no open question');
    daemon.child.kill('SIGTERM');
    await daemon;
    await untilNobodyPolls(p);
  });

  test('an /answer from between two runs counts, unless it is older than the question', async () => {
    const { telegram, p } = await paired({
      plan: planOf('One', 'Two'),
      agent: (a) => (a.call === 1 ? a.note('question: Which?') : a.hang()),
    });
    const date = Math.floor(Date.now() / 1000) - 1;
    await p.run('build --task T1');
    await untilNobodyPolls(p);
    const [early, timely] = [telegram.write('/answer T1 That', { date }), telegram.write('/answer T1 This')];
    const running = p.run('build');
    expect(await telegram.replyTo(early)).toContain('before T1 asked');
    expect(await telegram.replyTo(timely)).toContain('repo: T1 is open');
    await p.run('stop --now');
    await running;
    await untilNobodyPolls(p);
  });

  test('a run ends during an outage, and its verdict goes out once that is over', async () => {
    const { telegram, p } = await paired();
    const hanging = [];
    telegram.fault = (_, { response }) => hanging.push(response);
    expect((await p.run('build')).code).toBe(0);
    telegram.fault = null;
    for (const response of hanging) response.destroy();
    await telegram.heard(/1 verified/);
    await untilNobodyPolls(p);
    expect(telegram.sent).toHaveLength(1);
  });

  test('with several runs a command must name one, and a run that dies is told of', async () => {
    const { telegram, p } = await paired({ agent: (a) => a.hang() });
    const other = project({ folder: 'other', agent: (a) => a.hang(), env: { ...telegram.env, HOME: p.home } });
    const [one, two] = [p.run('build'), other.run('build')];
    await Promise.all([p.waitFor('hanging'), other.waitFor('hanging')]);
    await telegram.untilPolled();
    const [, command] = /^(.*) {2}\(other\)$/m.exec(await telegram.tell('/stop now'));
    expect(await telegram.tell(command)).toContain('other: Stopping now');
    await two;
    one.child.kill('SIGKILL');
    await Promise.all([telegram.heard(/other: build ended/), telegram.heard(/repo: the run was cut off/)]);
    await untilNobodyPolls(p);
    expect(headlines(telegram)).toHaveLength(2);
  });
});
