import { appendFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dashboard } from '../support/dashboard.js';
import { PLAN, planOf, project } from '../support/project.js';

const statusOf = (url, headers) =>
  new Promise((resolve, reject) =>
    get(url, { headers }, (answer) => resolve(answer.resume().statusCode)).on('error', reject),
  );

/** The stream up to its first list of runs, which marks that it has caught up. */
async function backlog(url, headers) {
  let text = '';
  for await (const chunk of (await fetch(url, { headers })).body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('event: runs')) break;
  }
  return text;
}

describe('the server', () => {
  test('takes only requests with the token, for its own host and from its own page', async () => {
    const p = project();
    const { url, token, ask, process } = await dashboard(p);
    expect(url.hostname).toBe('127.0.0.1');
    for (const path of ['/', '/?token=wrong', '/api/events', '/api/specs', '/api/actions', '/other'])
      expect(await statusOf(new URL(path, url)), path).toBe(401);
    const foreign = [
      { Host: `example.test:${url.port}` },
      { Host: '127.0.0.1:1' },
      { Origin: 'http://127.0.0.1:1' },
      { Origin: 'null' },
    ];
    for (const headers of foreign) expect(await statusOf(url, headers), JSON.stringify(headers)).toBe(403);
    expect(await statusOf(url, { Host: `localhost:${url.port}`, Origin: `http://localhost:${url.port}` })).toBe(200);

    for (const page of [await fetch(url), await fetch(url.origin)]) {
      expect(page.headers.get('Content-Security-Policy')).toMatch(/^default-src 'none'; script-src 'sha256-/);
      expect(page.headers.get('Referrer-Policy')).toBe('no-referrer');
      expect(page.headers.has('Set-Cookie')).toBe(false);
      expect(await page.text()).not.toContain(token);
    }
    for (const action of [null, { kind: 'other' }, { kind: 'steer', text: 5 }])
      expect((await ask('/api/actions', action)).status).toBe(400);
    expect((await ask('/api/report')).body.message).toBe('There has been no run here.');

    expect(await p.run(`web --port ${url.port}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is in use'),
    });
    expect(await p.run('web --port http')).toMatchObject({ code: 2, stderr: expect.stringContaining('is not a port') });
    process.child.kill('SIGINT');
    expect((await process).code).toBe(130);
  });

  test('streams by sequence number, pages logs, and reads no file outside the run', async () => {
    const p = project({
      agent(a) {
        for (let line = 1; line <= 450; line++) a.fs.writeSync(1, `\x1b[31mline ${line}\x1b[0m\n`);
        a.finish();
      },
    });
    await p.run('build');
    const [{ id, folder }, journal, { url, token, ask }] = [
      (await p.json('status')).run,
      await p.journal(),
      await dashboard(p),
    ];
    const stream = await backlog(new URL(`/api/events?run=${id}&token=${token}`, url), { 'Last-Event-ID': '3' });
    expect(stream.match(/(?<=^id: )\d+/gm).map(Number)).toEqual(journal.slice(3).map(({ seq }) => seq));

    const seqOf = (wanted) => journal.find(({ type }) => type === wanted).seq;
    const log = async (query) => (await ask(`/api/logs/${seqOf('agent-started')}?${query}`)).body;
    expect(await log('')).toMatchObject({ page: 2, pages: 3 });
    expect((await log('page=1')).passages[0]).toEqual({ kind: 'output', text: 'line 201' });
    expect((await log('find=LINE 45')).passages.map(({ text }) => text)).toEqual(['line 45', 'line 450']);
    expect((await ask(`/api/diffs/${seqOf('landed')}`)).body).toContain('+++ b/T1.txt');

    const outside = join(p.base, 'private.txt');
    writeFileSync(outside, 'private\n');
    symlinkSync(outside, join(folder, 'link.log'));
    symlinkSync(p.base, join(folder, 'up'));
    const logs = [
      outside,
      join(folder, 'link.log'),
      join(folder, 'up/private.txt'),
      `${folder}/up/../${p.base.split('/').at(-1)}/private.txt`,
    ];
    for (const [at, path] of logs.entries()) {
      const entry = { v: 1, seq: 1000 + at, at: 0, type: 'check-started', name: 'x', log: path };
      appendFileSync(join(folder, 'journal.jsonl'), `${JSON.stringify(entry)}\n`);
      expect((await ask(`/api/logs/${entry.seq}`)).body.message, path).toBe(
        "That log is not a file in the run's folder.",
      );
    }
    for (const path of ['logs/1', 'logs/..%2Fjournal.jsonl', 'logs/5?run=..%2F..', 'diffs/1', 'tasks/..%2Fx'])
      expect((await ask(`/api/${path}`)).status, path).toBe(400);
  });

  test('changes nothing with --dry-run, or when an agent started it', async () => {
    const p = project({ plan: planOf('One', 'Two\n  - question: Which?') });
    await p.run('build');
    const [dry, agents] = await Promise.all([
      dashboard(p, ['--dry-run']),
      dashboard(p, [], { env: { VRALPHY_RUN_ID: 'any' } }),
    ]);
    expect((await dry.ask('/api/actions', { kind: 'answer', task: 'T2', text: 'This' })).body).toContain(
      'Nothing was changed',
    );
    expect((await agents.ask('/api/actions', { kind: 'accept', task: 'T1' })).status).toBe(400);
    expect(p.read(PLAN)).not.toContain('answer:');
    expect((await p.json('review')).tasks[0].decision).toBe(null);
  });
});
