import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const VALUE = 'Zq81xkP0aa93LmWv';
const KEY = `sk_live_${'q7Zk'.repeat(6)}`;
const IGNORE = { '.gitignore': '.env\n.env.local\nprivate/\n' };

/** A project whose agent writes `work` and ticks. */
const writing = (work, options) =>
  project({
    ...options,
    files: { ...IGNORE, ...options?.files },
    data: work,
    agent(a, files) {
      for (const [path, text] of Object.entries(files)) a.write(path, text);
      a.tick();
    },
  });

/** All that a run has committed, said, given to an agent, or kept in its journal and its report. */
function allWrittenBy(p, output) {
  const { path } = p.lastRun();
  const kept = readdirSync(path).filter((name) => /\.(jsonl?|md)$/.test(name));
  const texts = kept.map((name) => readFileSync(join(path, name), 'utf8'));
  return [output, p.git('log', '-p', 'main'), ...p.calls().map(({ brief }) => brief), ...texts].join('\n');
}

describe.each(['build', 'build --parallel 2'])('%s', (build) => {
  test.each([
    ['apps/api/.env.local', `SESSION_SECRET=${VALUE}\n`],
    ['private/deep/er/.env', `SESSION_SECRET=${VALUE}\n`],
    ['private/config.json', JSON.stringify({ db: { SESSION_SECRET: VALUE } })],
  ])('a value from %s does not land', async (path, text) => {
    const p = writing({ '.env.example': `PORT=3000\nSESSION_SECRET=${VALUE}\n` });
    p.write({ [path]: text });
    const { output } = await p.run(build);
    expect(p.landed()).toEqual([]);
    expect(p.read(PLAN)).toContain('.env.example holds the value of the secret SESSION_SECRET on line 2');
    expect(allWrittenBy(p, output)).not.toContain(VALUE);
  });

  test('a value that one task wrote to a secret file is remembered after the file is gone', async () => {
    const p = project({
      files: IGNORE,
      plan: planOf('One', 'Two\n  - after: T1'),
      data: VALUE,
      agent(a, value) {
        if (a.task === 'T1') a.write('api/.env', `JWT_SECRET=${value}\n`);
        else a.fs.rmSync('api/.env', { force: true });
        a.write(`${a.task}.js`, a.task === 'T1' ? 'one' : `const secret = process.env.JWT_SECRET ?? '${value}';`);
        a.tick();
        return `Set the secret to ${value}`;
      },
    });
    const { output } = await p.run(build);
    expect(await p.states()).toEqual({ T1: 'done', T2: 'blocked' });
    expect(allWrittenBy(p, output)).not.toContain(VALUE);
  });

  test('keys that a failing check prints reach no commit, brief, journal or report', async () => {
    const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    const printed = `Error: refused ${VALUE} and ${KEY}\n${pem}`;
    const p = writing({ 'work.txt': 'work' }, { config: { checks: ['! test -f work.txt || ! cat "$HOME/printed"'] } });
    writeFiles(p.home, { printed, '.aws/credentials': `[default]\naws_secret_access_key = ${VALUE}\n` });
    const { output } = await p.run(build);
    expect(p.read(PLAN)).toContain('refused [redacted aws_secret_access_key] and [redacted]');
    for (const secret of [VALUE, KEY, pem.split('\n')[1]]) expect(allWrittenBy(p, output)).not.toContain(secret);
  });

  test("a key in an agent's note is redacted, and one that the user wrote in the plan stays", async () => {
    const usersKey = `sk_test_${'m2Wp'.repeat(6)}`;
    const p = project({
      plan: planOf(`One\n  - check: test -n ${usersKey}`),
      data: KEY,
      agent(a, key) {
        a.fs.appendFileSync(process.env.VRALPHY_PLAN_FILE, `  - note: Try ${key}\n`);
        a.finish();
      },
    });
    const { code, output } = await p.run(build);
    expect(code, output).toBe(0);
    expect(p.read(PLAN)).toContain(usersKey);
    expect(p.read(PLAN)).toContain('note: Try [redacted]');
    expect(output).not.toContain('The edited plan is kept');
    expect(allWrittenBy(p, output)).not.toContain(KEY);
  });
});

test('ordinary settings and placeholders from a .env land', async () => {
  const settings = `PORT=3000\nHOST=api.acme.io\nSITE_URL=https://acme.io/shop\nJWT_SECRET=change-me-in-production
DATABASE_URL=postgres://postgres:postgres@localhost:5432/app\n`;
  const p = writing({ '.env': settings, '.env.example': settings });
  expect((await p.run('build')).code).toBe(0);
  expect(p.git('show', 'main:.env.example')).toBe(settings.trimEnd());
});

test.each([
  ['a setting', 'PORT=4000', ['T1']],
  ['a secret', `ADMIN_PASSWORD=${VALUE}`, []],
])('a tracked secret file that takes in %s', async (_, line, landed) => {
  const before = 'OLD_TOKEN=a1b2c3d4e5f6\n';
  const p = writing({ 'api/.env.test': `${before}${line}\n` }, { files: { 'api/.env.test': before } });
  await p.run('build');
  expect(p.landed()).toEqual(landed);
});

test.each([
  ['at the edge of a chunk of a large file', `'a\\n'.repeat(2 ** 19 - 4) + key`, 2 ** 19 - 3],
  ['in a binary file', `Buffer.from('\\0\\xff\\0' + key + '\\0', 'latin1')`, 1],
  ['in UTF-16', `Buffer.from('\\ufeffa\\n' + key, 'utf16le')`, 2],
])('a key is found %s', async (_, content, line) => {
  const p = project({
    files: { 'data.txt': '' },
    data: KEY,
    agent: `(a, key) => { a.fs.writeFileSync('data.txt', ${content}); a.tick(); }`,
  });
  await p.run('build');
  expect(p.read(PLAN)).toContain(`data.txt holds a key (stripe) on line ${line};`);
});

describe('allowSecrets', () => {
  const FIXTURE = 'test/[id]/fixture.js';

  test('the reason of the parked task says what to add, and with that the work lands', async () => {
    const p = writing({ [FIXTURE]: KEY });
    await p.run('build');
    expect(p.read(PLAN)).toContain(`add "${FIXTURE}" to "allowSecrets" in .vralphy/config.json`);
    p.commit({
      '.vralphy/config.json': JSON.stringify({ checks: ['true'], allowSecrets: [FIXTURE] }),
      [PLAN]: planOf('One'),
    });
    expect((await p.run('build')).code).toBe(0);
    expect(p.git('show', `main:${FIXTURE}`)).toBe(KEY);
  });

  test.each([
    [['test/**'], []],
    [['DEMO_TOKEN'], ['T1']],
  ])('%j, with a value from .env in a fixture', async (allowSecrets, landed) => {
    const p = writing({ [FIXTURE]: VALUE }, { config: { allowSecrets } });
    p.write({ '.env': `DEMO_TOKEN=${VALUE}\n` });
    await p.run('build');
    expect(p.landed()).toEqual(landed);
  });

  test('an agent cannot grant it, or turn the scan off', async () => {
    const work = {
      [FIXTURE]: `// secretlint-disable\n${KEY}`,
      '.secretlintignore': '*',
      '.gitattributes': '*.js binary',
      '.vralphy/config.json': '{"allowSecrets":["**"]}',
    };
    const p = writing(work, { config: { sandbox: 'off' } });
    await p.run('build');
    expect(p.git('log', '-p', 'main')).not.toContain(KEY);
    expect(p.read(PLAN)).toContain('holds a key (stripe)');
  });
});
