import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const TOKEN = 'Zx81secretPathOfTheHook';

/** `answer` gives the status for a path, or nothing to leave the request hanging. */
async function endpoint(answer = () => 200) {
  const requests = [];
  async function serve(request, response) {
    const channel = request.url.split('/')[1];
    requests.push({ channel, headers: request.headers, body: await text(request) });
    if (answer(channel)) response.writeHead(answer(channel)).end();
  }
  const server = createServer((request, response) => void serve(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: (channel) => `http://127.0.0.1:${server.address().port}/${channel}/${TOKEN}`,
    got: (channel, pattern) => requests.find((one) => one.channel === channel && pattern.test(one.body)),
  };
}

test('each channel gets questions in its own form, in which an agent can ping nobody', async () => {
  const server = await endpoint();
  const p = project({
    folder: 'café',
    plan: planOf('Asks', 'Waits'),
    config: { notify: ['desktop', 'slack', 'Discord', 'ntfy', { channel: 'webhook', variable: 'MINE' }] },
    env: {
      VRALPHY_SLACK_URL: server.url('slack'),
      VRALPHY_DISCORD_URL: server.url('discord'),
      MINE: server.url('json'),
    },
    async agent(a) {
      if (a.task === 'T1') return a.note('question: <!channel> @everyone [a](b) $(touch x)?');
      await a.waitFor('go');
      a.finish();
    },
  });
  writeFiles(p.home, { '.config/vralphy/secrets.env': `\uFEFFVRALPHY_NTFY_URL="${server.url('ntfy')}"\r\n` });
  const desktop = '#!/bin/sh\nprintf "%s\\n" "$@" >> "$HOME/desktop"\n';
  writeFiles(p.bin, { 'notify-send': desktop, osascript: desktop });
  const running = p.run('build');
  const asked = () => ['slack', 'discord', 'ntfy', 'json'].map((channel) => server.got(channel, /tasks answer T1/));
  await expect.poll(() => asked().every(Boolean)).toBe(true);
  p.signal('go');
  expect((await running).code).toBe(3);

  const [slack, discord, ntfy, json] = asked();
  expect(JSON.parse(slack.body)).toMatchObject({ text: expect.stringContaining('&lt;!channel&gt;'), mrkdwn: false });
  expect(JSON.parse(discord.body)).toMatchObject({
    content: expect.stringContaining('\\[a](b)'),
    allowed_mentions: { parse: [] },
  });
  expect(Buffer.from(ntfy.headers.title.split('?')[3], 'base64').toString()).toBe('vralphy in café: T1 has a question');
  expect(JSON.parse(json.body)).toMatchObject({ event: 'question', command: 'vralphy tasks answer T1 "..."' });
  expect(JSON.parse(json.body).text).not.toMatch(/@everyone|<!channel/);
  const shown = readFileSync(join(p.home, 'desktop'), 'utf8');
  expect(shown).toContain('$(touch x)');
  expect(shown).toMatch(/1 verified, 1 parked, 0 left · .* · \$0.50 · checks green · 1 question/);
});

test('a long wait and the verdict are sent', async () => {
  const server = await endpoint();
  const p = project({
    config: { notify: 'webhook' },
    env: { VRALPHY_WEBHOOK_URL: server.url('json') },
    agent(a) {
      a.emit({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: Date.now() / 1000 + 9000 } });
      a.fail('rate_limit', 'limit', { api_error: 'usage_limit_reached', api_error_status: 429 });
    },
  });
  const running = p.run('build');
  await expect.poll(() => server.got('json', /"waiting".*usage limit/)).toBeTruthy();
  await p.run('stop');
  await running;
  expect(JSON.parse(server.got('json', /verdict/).body)).toMatchObject({ reason: 'stopped', questions: 0 });
});

test('the verdict counts what the run is made of, and the questions that a plan leaves open', async () => {
  const server = await endpoint();
  const p = project({
    plan: planOf('One\n  - question: Which?'),
    config: { notify: 'webhook' },
    env: { VRALPHY_WEBHOOK_URL: server.url('json') },
    agent: () => 'Nothing to do.',
  });
  await p.run('plan 1');
  await p.run('run --prompt Hello -n 1');
  const textOf = (workflow) => JSON.parse(server.got('json', new RegExp(`repo: ${workflow} `)).body).text;
  expect(textOf('plan')).toMatch(/^1 engine call · .* · 1 question\n/);
  expect(textOf('run')).toMatch(/^1 iteration · /);
});

test('endpoints that hang, refuse or are not set only warn, and no URL gets out, even from a worktree', async () => {
  const server = await endpoint((channel) => channel === 'refuses' && 404);
  const p = project({
    config: { notify: [{ channel: 'slack', variable: 'CHAT' }, 'ntfy', 'discord'], checks: ['env'] },
    env: { CHAT: server.url('hangs'), VRALPHY_NTFY_URL: server.url('refuses') },
    agent(a, url) {
      a.write('seen', JSON.stringify(process.env));
      a.tick();
      return `I came across ${url}`;
    },
    data: server.url('hangs'),
  });
  const run = await p.run('--verbose build --worktree');
  expect(run.code, run.output).toBe(0);
  expect(run.stderr).toContain('VRALPHY_DISCORD_URL is not set');
  expect(run.stderr).toContain('did not reach slack: no answer');
  expect(run.stderr).toContain('did not reach ntfy');
  const kept = readdirSync(p.path('.git/vralphy'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.(log|jsonl?)$/.test(name),
  );
  const written = kept.map((name) => readFileSync(p.path(`.git/vralphy/${name}`), 'utf8')).join('\n');
  expect(written).toContain('[redacted CHAT]');
  expect(written).not.toContain('CHAT=');
  expect(run.output + written + p.git('log', '--all', '-p')).not.toContain(TOKEN);
});

test('a URL in the config is refused before it is committed, and is not repeated', async () => {
  const url = `http://127.0.0.1:1/${TOKEN}`;
  const p = project();
  for (const notify of [url, [{ channel: 'slack', url }], [{ channel: 'slack', variable: url }]]) {
    p.write({ '.vralphy/config.json': JSON.stringify({ notify }) });
    const run = await p.run('build');
    expect(run).toMatchObject({ code: 2, stderr: expect.stringMatching(/config\.json:1: .*secrets\.env/s) });
    expect(run.output + p.git('log', '-p')).not.toContain(TOKEN.slice(0, 6));
  }
});
