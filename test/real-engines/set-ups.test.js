// The machines, versions and settings that users have, each with the real engines.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exits } from '../support/checkout.js';
import { PLAN, planOf } from '../support/project.js';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';

const TICK = { shell: `sed -i 's/\\[ \\]/[x]/' ${PLAN}` };

const withTask = (engine, steps, { config, ...options } = {}) =>
  realProject(engine, {
    files: { [PLAN]: planOf('One'), '.vralphy/config.json': JSON.stringify({ engine, checks: ['true'], ...config }) },
    script: [{ match: '# Your task: T1', steps }, ...(options.script ?? [])],
    oldest: options.oldest,
  });

describe.each(ENGINE_NAMES)('%s', (engine) => {
  test('at its oldest supported version passes doctor for nothing, and builds', async () => {
    const p = await withTask(engine, [{ write: 'one.txt', text: '1' }, TICK], { oldest: true });
    const { stdout } = await exits(p, 0, 'doctor --check engines');
    expect([stdout.replace(/\s+/g, ' '), p.requests]).toEqual([expect.stringContaining('starts as a build would'), []]);
    await exits(p, 0, 'build --max-tokens 2m');
    expect([p.landed(), p.read('one.txt').trim()]).toEqual([['T1'], '1']);
  });

  test('doctor --live proves an edit and a command, and prints no secret', async () => {
    const steps = (prompt) => [
      { write: /create (\S+)/.exec(prompt)[1], text: 'ok' },
      { shell: /shell command: (.+)/.exec(prompt)[1] },
    ];
    const p = await withTask(engine, [], { script: [{ match: 'This is a test of your tools', steps }] });
    const { stdout } = await exits(p, 0, 'doctor --check engines --live');
    expect(stdout).toMatch(/For a bug report:[^]*live ok: .*edited a file and ran a command/);
    expect(stdout).not.toContain('dummy-key');
    expect(new Set(p.requests.map(({ prompt }) => prompt)).size).toBe(1);
  });

  test("a builder can edit the project's dotfiles", async () => {
    const paths = [
      '.npmrc',
      '.vscode/settings.json',
      '.husky/pre-push',
      '.cargo/config.toml',
      '.pre-commit-config.yaml',
    ];
    const p = await withTask(engine, [...paths.map((path) => ({ write: path, text: '\n' })), TICK]);
    expect((await exits(p, 0)).output).not.toContain('refused');
    expect(paths.filter((path) => !p.exists(path))).toEqual([]);
  });
});

test('a tool that Claude Code refuses is shown in the run and the report, although the task lands', async () => {
  const p = await withTask('claude', [
    { write: '.claude/settings.json', text: '{}' },
    { write: 'one.txt', text: '1' },
    TICK,
  ]);
  const refused = /refused by claude: \.claude\/settings\.json/;
  expect((await exits(p, 0)).output).toMatch(refused);
  expect((await p.run('report')).stdout).toMatch(refused);
});

describe('MCP servers', () => {
  /** A server with one tool, which leaves a file when it starts. */
  const server = (p, name) => [
    '-e',
    `fs.writeFileSync(${JSON.stringify(join(p.env.TMPDIR, name))}, '');
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, params } = JSON.parse(line);
  const tools = [{ name: 'ask_${name}', inputSchema: { type: 'object', properties: {} } }];
  const result = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' }, tools };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
});`,
  ];
  const NAMES = ['allowed', 'named', 'other'];
  const each = (entry) => Object.fromEntries(NAMES.map((name) => [name, entry(name)]));
  const editJson = (file, more) =>
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...more }));
  const ARRANGE = {
    claude(p) {
      editJson(join(p.home, '.claude.json'), {
        mcpServers: each((name) => ({ command: 'node', args: server(p, name) })),
      });
      p.commit({ '.claude/settings.json': JSON.stringify({ permissions: { allow: ['mcp__allowed'] } }) });
    },
    codex(p) {
      for (const name of NAMES) {
        const approval = name === 'allowed' ? 'default_tools_approval_mode = "approve"\n' : '';
        const table = `[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(server(p, name))}\n${approval}`;
        appendFileSync(join(p.home, '.codex/config.toml'), table);
      }
    },
    opencode(p) {
      editJson(join(p.home, '.config/opencode/opencode.json'), {
        mcp: each((name) => ({ type: 'local', command: ['node', ...server(p, name)] })),
        permission: { 'named_*': 'ask', 'other_*': 'ask' },
      });
    },
  };

  test.each(ENGINE_NAMES)('%s gives a builder those that are allowed or named, and a reviewer none', async (engine) => {
    const review = { steps: [{ say: '{"verdict":"accept","reason":"Fine."}' }] };
    const p = await withTask(engine, [{ write: 'one.txt', text: '1\n' }, TICK], {
      config: { mcpServers: ['named'], review: 'always' },
      script: [review],
    });
    ARRANGE[engine](p);
    const { stdout } = await exits(p, 0);
    expect(stdout).toMatch(/MCP servers: allowed, named\nMCP servers not offered: other\. .*"mcpServers"/);
    expect(NAMES.filter((name) => existsSync(join(p.env.TMPDIR, name)))).toEqual(['allowed', 'named']);
    const reviews = p.requests.filter(({ prompt }) => !prompt.includes('# Your task: T1'));
    expect(reviews).not.toEqual([]);
    expect(JSON.stringify(reviews)).not.toMatch(/ask_(allowed|named)/);
    expect(JSON.stringify(p.requests)).not.toContain('ask_other');
  });
});

describe.runIf(process.platform === 'linux')('as an ordinary user, with user namespaces turned off', () => {
  /** Whatever the CLI starts runs as user 1000, with no privilege, and cannot make a user namespace. */
  const RESTRICTED = [
    'bwrap',
    '--dev-bind',
    '/',
    '/',
    '--unshare-user',
    '--disable-userns',
    '--uid',
    '1000',
    '--gid',
    '1000',
  ];

  test.each(['claude', 'opencode'])('%s builds, and the header says that it is unconfined', async (engine) => {
    const p = await withTask(engine, [{ write: 'one.txt', text: '1\n' }, TICK]);
    expect((await exits(p, 0, 'build', { under: RESTRICTED })).stdout).toContain('unconfined');
    expect(p.landed()).toEqual(['T1']);
  });

  test('codex is refused before any call, by doctor too, and builds with --sandbox off', async () => {
    const p = await withTask('codex', [{ write: 'one.txt', text: '1\n' }, TICK]);
    expect((await exits(p, 2, 'build', { under: RESTRICTED })).stderr).toMatch(
      /cannot start its sandbox[^]*--sandbox off/,
    );
    await exits(p, 1, 'doctor --check engines', { under: RESTRICTED });
    expect(p.requests).toEqual([]);
    await exits(p, 0, 'build --sandbox off', { under: RESTRICTED });
    expect(p.landed()).toEqual(['T1']);
  });
});
