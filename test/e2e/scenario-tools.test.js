import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/system/find-browser.ts';
import { answeringAddress, freePort } from '../../src/system/loopback.ts';
import { findProgram } from '../../src/system/which.ts';
import { CHROMIUM } from '../support/chromium.js';
import { lastingFolder } from '../support/night.js';
import { project, SYSTEM_PATH } from '../support/project.js';
import { scratch } from '../support/scratch.js';

/** A counter that is saved only on SIGTERM, and slowly. It has a child in a session of its own. */
const SERVER = `
const fs = require('node:fs');
const file = process.env.VRALPHY_EXAM_DATA + '/count';
let count = fs.existsSync(file) ? Number(fs.readFileSync(file)) : 0;
const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
fs.writeFileSync('pids', process.pid + ' ' + child.pid);
process.once('SIGTERM', () => setTimeout(() => (fs.writeFileSync(file, String(count)), process.exit()), 100));
require('node:http').createServer((request, response) => {
  console.log(request.method, request.url);
  if (request.url === '/add') return response.end(String(++count));
  if (request.url !== '/') return response.writeHead(404).end();
  response.setHeader('content-type', 'text/html');
  response.end(fs.readFileSync('index.html', 'utf8').replace('COUNT', count));
}).listen(process.env.PORT ?? process.argv[2], process.env.HOST ?? '127.0.0.1');`;
const PAGE = `<!doctype html><title>Counter</title><link rel="stylesheet" href="look.css">
<output>COUNT</output> <ul><li>One  apple<li>Two pears</ul> <input value="x" autofocus> <input type="checkbox" checked>
<button onclick="fetch('/add').then((r) => r.text()).then((n) => (document.querySelector('output').value = n))">Add</button>
<script>undefinedFunction()</script>`;
const FILES = {
  'server.cjs': SERVER,
  'index.html': PAGE,
  'look.css': 'ul { color: rgb(1, 2, 3) }',
  'add.mjs': "console.log(await (await fetch(process.env.URL + '/add')).text());",
};
const START = ['--start', 'node server.cjs'];

/** A plain folder, with no repository and nothing of vralphy's. Only Node's own folder is added to the system's. */
function folder(files = {}, env = {}) {
  const p = project({ files: { ...FILES, ...files }, plan: null, config: null, agent: null, git: false, env });
  Object.assign(p.env, { PATH: `${p.bin}:${SYSTEM_PATH}`, TMPDIR: scratch() });
  return p;
}

const isRunning = (pid) => {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
};
const survivors = (p) => p.read('pids').split(' ').filter(isRunning);
const lastLine = ({ output }) => output.trimEnd().split('\n').at(-1);

async function listening(host) {
  const server = createServer((request, response) => (server.requests.push(request.url), response.end('theirs')));
  server.requests = [];
  onTestFinished(() => void server.close());
  await once(server.listen(0, host), 'listening');
  return server;
}

describe('serve', () => {
  test('runs a command against the product, leaves no process, and keeps the data that it is given', async () => {
    const p = folder();
    const add = async (env) => (await p.run(['serve', ...START, '--', 'node', 'add.mjs'], { env })).output;
    const env = { VRALPHY_EXAM_DATA: scratch(), PORT: String(await freePort()) };
    expect([await add(env), await add(env), await add({})]).toEqual(['1\n', '2\n', '1\n']);
    expect(survivors(p)).toEqual([]);
  });

  test('finds a product on IPv6', async ({ skip }) => {
    await listening('::1').catch(() => skip('This machine has no IPv6.'));
    const run = await folder({}, { HOST: '::1' }).run(['serve', ...START, '--', 'node', 'add.mjs']);
    expect(run).toMatchObject({ code: 0, output: '1\n' });
  });

  test("exits as the command did, with the product's output unless the command could not run", async () => {
    const p = folder();
    const failed = await p.run(['serve', ...START, '--', 'node add.mjs && exit 5']);
    expect(failed).toMatchObject({ code: 5, stderr: "The product's last output:\n  GET /add\n" });
    const skipped = await p.run(['serve', ...START, '--', 'node add.mjs; echo No printer.; exit 77']);
    expect([skipped.code, lastLine(skipped)]).toEqual([77, 'No printer.']);
  });

  test('fails when the product exits or stays silent, and does not run the command', async () => {
    const p = folder();
    const exits = await p.run(['serve', '--start', 'sleep 600', '--start', 'echo broken; exit 3', 'touch', 'ran']);
    expect(exits.code).toBe(1);
    expect(exits.stderr).toMatch(/^The product did not start: `echo broken; exit 3` exited with 3\.\n.*\n {2}broken\n/);
    const silent = await p.run(['serve', '--start', 'sleep 600', '--timeout', '0.2s', 'touch', 'ran']);
    expect(silent).toMatchObject({ code: 1, stderr: expect.stringMatching(/did not answer on port \d+.*--url/) });
    expect(p.exists('ran')).toBe(false);
  });

  test('never uses a server that it did not start', async () => {
    const theirs = await listening('127.0.0.1');
    const { port } = theirs.address();
    const p = folder();
    const rest = [...START, '--timeout', '0.2s', 'node', 'add.mjs'];
    const fixed = await p.run(['serve', '--url', `http://localhost:${port}`, ...rest]);
    const inherited = await p.run(['serve', ...rest], { env: { PORT: String(port) } });
    for (const run of [fixed, inherited])
      expect([run.code, lastLine(run)]).toEqual([77, expect.stringContaining(`already answers on port ${port}`)]);
    expect([theirs.requests, p.exists('pids')]).toEqual([[], false]);
  });

  test('two scenarios take turns on a fixed port, and their product is given no other PORT', async () => {
    const port = await freePort();
    const p = folder({}, { PORT: String(await freePort()) });
    const args = ['serve', '--start', `node server.cjs ${port}`, '--url', `http://localhost:${port}/`, 'node add.mjs'];
    const runs = await Promise.all([p.run(args), p.run(args)]);
    expect(runs.map(({ output }) => output)).toEqual(['1\n', '1\n']);
  });

  test.each(['SIGTERM', 'SIGKILL'])('the product does not outlive a %s', async (signal) => {
    const port = await freePort();
    const p = folder({}, { PORT: String(port) });
    const start = `node -e "require('http').createServer().listen(${port}, '127.0.0.1')"`;
    const run = p.run(['serve', '--start', start, 'echo $$; exec sleep 600']);
    await expect.poll(() => run.text.stdout).toMatch(/^\d+\n/);
    run.child.kill(signal);
    await expect.poll(() => answeringAddress(port)).toBe(null);
    if (signal === 'SIGKILL') process.kill(Number(run.text.stdout));
    else expect((await run).code).toBe(143);
  });

  test.each([
    ['serve true', 'There is nothing to start'],
    ['serve --static nowhere true', 'nowhere is not a folder'],
    ['serve --static . --url localhost:3000 true', '--url cannot be'],
    ['serve --static . --timeout soon true', '--timeout cannot be'],
    ['browse --static . missing.mjs', 'missing.mjs does not exist'],
  ])('%s is refused', async (args, message) => {
    expect(await folder().run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

test('with no browser, browse cannot run, and doctor says what to install without failing', async () => {
  const p = project({ files: FILES, env: { VRALPHY_BROWSER: 'no-such-browser' } });
  const run = await p.run(['browse', ...START, 'add.mjs']);
  expect([run.code, lastLine(run), p.exists('pids')]).toEqual([77, expect.stringContaining('Install Chrome'), false]);
  const doctor = await p.run('doctor --strict --check browser');
  expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining('Install Chrome') });

  p.write({ 'tools/microsoft-edge': '#!/bin/sh\necho libnss3 is missing >&2; exit 1\n' });
  expect(findBrowser({ PATH: p.path('tools') })).toBe(p.path('tools/microsoft-edge'));
  const broken = await p.run('browse --static . add.mjs', { env: { VRALPHY_BROWSER: 'tools/microsoft-edge' } });
  expect([broken.code, lastLine(broken)]).toEqual([77, expect.stringContaining('did not start')]);
});

describe.runIf(CHROMIUM)('browse', () => {
  const script = (body) => `export default async (tools) => {
    const { page, url, expect, eventually, assert, screenshot, restart, newPage } = tools;\n${body}\n};`;

  test('drives the page through a restart, takes pictures, and looks up no host of its own accord', async () => {
    const output = scratch();
    const p = folder({
      browser: `#!/bin/sh\nexec ${CHROMIUM} --log-net-log="$PWD/net.json" "$@"\n`,
      'count.mjs': script(`
        setInterval(() => {}, 1000);
        await page.getByRole('button').click();
        await expect(page.locator('output')).toHaveText('1');
        await screenshot('../after a click');
        await fetch(url + '/add');
        await restart();
        await expect(page.locator('output')).toHaveText('2');
        await page.evaluate(() => localStorage.setItem('user', 'first'));
        assert.equal(await (await newPage()).evaluate(() => localStorage.length), 0);`),
    });
    const env = { VRALPHY_EXAM_OUTPUT: output, VRALPHY_BROWSER: p.path('browser') };
    const run = await p.run(['browse', ...START, 'count.mjs'], { env });
    expect(run.code, run.output).toBe(0);
    expect(readdirSync(output)).toEqual(['-after-a-click.png', 'count.png']);
    expect(readFileSync(join(output, 'count.png'), 'latin1')).toMatch(/^.PNG/);
    expect(survivors(p)).toEqual([]);
    const { constants, events } = JSON.parse(p.read('net.json'));
    const paramsOf = (name) => events.flatMap((e) => (e.type === constants.logEventTypes[name] && e.params) || []);
    const reached = [...paramsOf('HOST_RESOLVER_MANAGER_JOB'), ...paramsOf('TCP_CONNECT_ATTEMPT')];
    const hosts = reached.flatMap(({ host, address }) => host ?? address ?? []);
    expect(hosts.length).toBeGreaterThan(0);
    expect(hosts.filter((host) => !/^(127\.0\.0\.1|\[::1\]):/.test(host))).toEqual([]);
  });

  test('each assertion passes on what is true and fails on what is false, in a static site', async () => {
    const p = folder({
      'all.mjs': script(`
        const [items, box, button] = ['li', '[type=checkbox]', 'button'].map((css) => page.locator(css));
        const [input, missing] = [page.getByRole('textbox'), page.locator('table')];
        await input.focus();
        const cases = [
          [true, button, 'toBeVisible'], [false, missing, 'toBeVisible'],
          [true, missing, 'toBeHidden'], [false, button, 'toBeHidden'],
          [true, box, 'toBeChecked'], [true, button, 'toBeEnabled'], [false, button, 'toBeDisabled'],
          [true, input, 'toBeFocused'], [false, button, 'toBeFocused'],
          [true, items, 'toHaveCount', 2], [false, items, 'toHaveCount', 1],
          [true, items, 'toHaveText', ['One apple', /pears$/]], [false, items, 'toHaveText', ['One apple']],
          [false, button, 'toHaveText', 'Ad'], [true, button, 'toContainText', 'Ad'],
          [true, items, 'toContainText', ['One', 'Two']], [false, items, 'toContainText', ['Two', 'One']],
          [true, input, 'toHaveValue', 'x'], [false, input, 'toHaveValue', ''],
          [true, box, 'toHaveAttribute', 'checked'], [false, box, 'toHaveAttribute', 'type', 'text'],
          [true, page.locator('ul'), 'toHaveCSS', 'color', 'rgb(1, 2, 3)'], [false, button, 'toHaveCSS', 'color', 'red'],
          [true, page, 'toHaveTitle', 'Counter'], [false, page, 'toHaveTitle', /Count$/],
          [true, page, 'toHaveURL', '/'], [false, page, 'toHaveURL', '/other'],
        ];
        for (const [holds, subject, name, ...args] of cases) {
          const [right, wrong] = holds ? [expect(subject), expect(subject).not] : [expect(subject).not, expect(subject)];
          await right[name](...args);
          await assert.rejects(wrong[name](...args, { timeout: 0 }), /failed: found/, name);
        }
        await assert.rejects(expect(missing).not.toHaveText('x', { timeout: 0 }), /no such element/);
        await assert.rejects(expect(box).toBeChecked({ checked: false }), /no option "checked"/);
        assert.throws(() => expect(2), /Use assert/);
        let tries = 0;
        await eventually(() => assert.equal(++tries, 3));`),
    });
    const run = await p.run('browse --static . all.mjs');
    expect(run.code, run.output).toBe(0);
  });

  test('a failure gives its cause first, and then what went wrong in the page, even with no await', async () => {
    const p = folder({ 'wrong.mjs': script("expect(page.locator('output')).toHaveText('7', { timeout: 0 });") });
    const run = await p.run(['browse', ...START, 'wrong.mjs']);
    const [cause, ...rest] = run.stderr.split('\n');
    expect([run.code, cause]).toEqual([1, "wrong.mjs:3: expect(locator('output')).toHaveText('7') failed: found '0'"]);
    expect(rest).toContain('Page error: undefinedFunction is not defined');
    expect(run.stderr).toMatch(/Failed request: GET \S+\/look\.css \(404\)[^]*wrong\.png\nThe product's last output/);
  });

  test('a script that never ends fails', async () => {
    const p = folder({ 'hang.mjs': script('await new Promise(() => {});') });
    const run = await p.run('browse --static . --timeout 0.5s hang.mjs');
    expect(run).toMatchObject({ code: 1, stderr: expect.stringMatching(/^hang.mjs: The script did not end within/) });
  });

  test.runIf(findProgram('bwrap', { PATH: SYSTEM_PATH }))('works as a check in the sandbox', async () => {
    const browse = `node ${String(inject('cli'))} browse --start 'node server.cjs' title.mjs`;
    const p = project({
      files: { ...FILES, 'title.mjs': script("await expect(page).toHaveTitle('Counter');") },
      config: { sandbox: 'on', checks: [`PATH=$PATH:${SYSTEM_PATH} ${browse}`] },
    });
    // The sandbox lets a check write to temporary folders, but not to a real home.
    const run = await p.run('doctor --check sandbox --check checks', { env: { HOME: lastingFolder() } });
    expect(run.stdout).toMatch(/^ok +sandbox.*^ok +checks/ms);
  });
});
