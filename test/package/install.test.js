import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, test } from 'vitest';
import { GRAMMARS } from '../../src/checks/syntax/grammars.ts';
import { findProgram } from '../../src/system/which.ts';
import { writeFiles } from '../support/scratch.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const MANIFEST = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
const TIMEOUT_MS = 900_000;
// Linked one by one, since a system folder may also hold an engine.
const TOOLS = ['node', 'git', 'sh', 'bash', 'env', 'ps', 'cat', 'sed', 'uname', 'dirname', 'basename'];
const FOR_CHECKS_ONLY = [
  '@biomejs/biome',
  '@modelcontextprotocol/client',
  'fast-check',
  'oxlint',
  'oxlint-tsgolint',
  'vitest',
];
/** What npm needs of this machine to reach its registry. */
const NPM_SETTING = /^(npm_config_(registry|cache|userconfig|cafile)|(https?|no)_proxy|node_extra_ca_certs)$/i;

const base = realpathSync(mkdtempSync(join(tmpdir(), 'vralphy-install-')));
const repository = join(base, 'repository');
const userEnv = { PATH: join(base, 'tools'), HOME: join(base, 'home'), TMPDIR: join(base, 'tmp') };
const npmEnv = {
  ...userEnv,
  PATH: `${userEnv.PATH}:${join(base, 'npm')}`,
  npm_config_cache: join(homedir(), '.npm'),
  npm_config_userconfig: join(homedir(), '.npmrc'),
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NPM_SETTING.test(name))),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};

const run = (cwd, env, file, ...args) => execa(file, args, { cwd, env, extendEnv: false, stdin: 'ignore' });
const git = (cwd, ...args) => run(cwd, userEnv, 'git', ...args);
const npm = (cwd, ...args) => run(cwd, npmEnv, 'npm', ...args);

function linkPrograms(folder, names) {
  mkdirSync(folder);
  for (const name of names) {
    const program = findProgram(name, { PATH: process.env.PATH });
    if (program) symlinkSync(program, join(folder, name));
  }
}

/** Makes a repository of the working tree's files, so that uncommitted changes are tested too. */
async function commitWorkingTree() {
  const { stdout } = await execa('git', ['ls-files', '-z', '-co', '--exclude-standard'], { cwd: CHECKOUT });
  const paths = stdout.split('\0').filter((path) => path && existsSync(join(CHECKOUT, path)));
  for (const path of paths) cpSync(join(CHECKOUT, path), join(repository, path));
  // The build does not use these, and they are most of what an install from git would unpack.
  await npm(repository, 'uninstall', '--package-lock-only', '--ignore-scripts', ...FOR_CHECKS_ONLY);
  await git(repository, 'init');
  await git(repository, 'add', '--all');
  await git(repository, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Snapshot');
  return paths;
}

async function pack() {
  symlinkSync(join(CHECKOUT, 'node_modules'), join(repository, 'node_modules'));
  const { stdout } = await npm(repository, 'pack', '--silent', '--pack-destination', base);
  return join(base, stdout);
}

async function installLocally(folder, source) {
  writeFiles(folder, { 'package.json': '{}' });
  await npm(folder, 'install', source);
  return { program: join(folder, 'node_modules/.bin/vralphy'), installed: join(folder, 'node_modules/vralphy') };
}

async function installGlobally(folder, source) {
  await npm(folder, 'install', '--global', '--prefix', folder, source);
  return { program: join(folder, 'bin/vralphy'), installed: join(folder, 'lib/node_modules/vralphy') };
}

const INSTALLERS = { locally: installLocally, globally: installGlobally };
const sources = { git: `git+${pathToFileURL(repository).href}` };
let shipped;

beforeAll(async () => {
  linkPrograms(userEnv.PATH, TOOLS);
  linkPrograms(join(base, 'npm'), ['npm']);
  for (const folder of [userEnv.HOME, userEnv.TMPDIR]) mkdirSync(folder);
  shipped = (await commitWorkingTree()).filter((path) => /^(docs\/|templates\/|llms\.txt|README|LICENSE)/.test(path));
  sources.tarball = await pack();
}, TIMEOUT_MS);

afterAll(() => rmSync(base, { recursive: true, force: true, maxRetries: 3 }), TIMEOUT_MS);

test.concurrent.for([
  ['globally', 'tarball'],
  ['locally', 'git'],
  ['globally', 'git'],
])('it installs %s from its %s source, and runs', { timeout: TIMEOUT_MS }, async ([how, from], { expect }) => {
  const folder = join(base, `${from} ${how}`);
  mkdirSync(folder);
  await expectWorking(await INSTALLERS[how](folder, sources[from]), folder, expect);
});

async function expectWorking({ program, installed }, folder, expect) {
  expect((await run(folder, userEnv, program, '--version')).stdout).toContain(MANIFEST.version);
  expect(shipped.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
  expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
    /^commander \S+ \(MIT\)\n[\s\S]*?Copyright/m,
  );
  for (const name of ['', ...Object.keys(GRAMMARS).map((grammar) => `-${grammar}`)])
    expect(existsSync(join(installed, `dist/wasm/tree-sitter${name}.wasm`)), name).toBe(true);
  const loadsPlaywright = `require(${JSON.stringify(join(installed, 'dist/playwright-core'))}).chromium.name()`;
  expect((await run(folder, userEnv, 'node', '-p', loadsPlaywright)).stdout.trim()).toBe('chromium');
  const { stdout } = await run(folder, userEnv, program, 'hats', 'validate', '-H', 'builtin:review', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ errors: [] });
}

const AGENT = `case $VRALPHY_ROLE in
  plan) echo '- [ ] One' > "$VRALPHY_PLAN_FILE" ;;
  *) echo x > "$VRALPHY_TASK_ID.txt"
     plan=$(sed "s/\\[ \\] $VRALPHY_TASK_ID/[x] $VRALPHY_TASK_ID/" "$VRALPHY_PLAN_FILE")
     echo "$plan" > "$VRALPHY_PLAN_FILE" ;;
esac
`;

test.concurrent('installed locally from its tarball, it is also a library that is typed, drives several runs at once, and leaves its host alone', {
  timeout: TIMEOUT_MS,
}, async ({ expect }) => {
  const folder = join(base, 'consumer');
  cpSync(join(CHECKOUT, 'test/package/consumer'), folder, { recursive: true });
  const installation = await installLocally(folder, sources.tarball);
  await expectWorking(installation, folder, expect);
  expect((await run(folder, userEnv, installation.program, 'tutorial')).exitCode).toBe(0);
  const tsc = join(CHECKOUT, 'node_modules/typescript/bin/tsc');
  const strictly = ['--strict', '--noEmit', '--module', 'nodenext', '--lib', 'es2022', '--skipLibCheck', 'false'];
  expect((await run(folder, userEnv, 'node', tsc, ...strictly, 'types.mts')).stdout).toBe('');

  const env = { ...userEnv, HOME: join(folder, 'home'), TMPDIR: join(folder, 'tmp') };
  const projects = ['a', 'b', 'c'];
  const plan = '- [ ] T1 One\n- [ ] T2 Two\n';
  writeFiles(folder, {
    'agent.sh': AGENT,
    'RALPH.md': '---\nargs: [who]\ncredit: false\n---\nFrom the {{ args.who }}\n',
    'hats.yml':
      'event_loop: {starting_event: go}\nhats:\n  one: {name: One, description: Ends, triggers: [go], publishes: [LOOP_COMPLETE]}\n',
    'home/.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
    ...Object.fromEntries(projects.map((name) => [`${name}/.vralphy/config.json`, '{"checks": ["true"]}'])),
    'b/IMPLEMENTATION_PLAN.md': plan,
    'c/IMPLEMENTATION_PLAN.md': plan,
  });
  mkdirSync(env.TMPDIR);
  for (const name of projects) await git(join(folder, name), 'init');
  const { stdout, stderr } = await run(folder, env, 'node', 'host.mjs', ...projects);
  const { before, ...seen } = JSON.parse(stdout);
  expect({ ...seen, stderr }).toEqual({
    imported: before,
    after: before,
    planned: 'planned run-ended count 0',
    together: [
      'paused resumed landed run-ended finished 0',
      'stopping landed run-ended stopped 0',
      'run-ended interrupted 130',
    ],
    looped: 'iterated iterated run-ended count 0',
    withHats: 'iterated run-ended finished 0',
    refusal: 'Did you mean "budget"?',
    leftovers: [],
    stderr: '',
  });
  expect(readFileSync(join(folder, 'a/.vralphy/memories.md'), 'utf8')).toContain('> From the library');
});
