import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { privateRegistry } from '../support/private-registry.js';
import { project, SYSTEM_PATH } from '../support/project.js';
import { scratch, writeFiles } from '../support/scratch.js';

const PYTHON = findProgram('python3', { PATH: SYSTEM_PATH });

const siteOf = (prefix) => join(prefix, 'lib', readdirSync(join(prefix, 'lib'))[0], 'site-packages');

/** Installing pip takes seconds, so every environment links to this one copy. */
let sharedPip;
beforeAll(() => {
  const prefix = mkdtempSync(join(tmpdir(), 'pip-'));
  execFileSync(PYTHON, ['-m', 'venv', prefix]);
  sharedPip = join(siteOf(prefix), 'pip');
  return () => rmSync(prefix, { recursive: true });
});

/** A build backend that needs no index. Its editable wheel names the source in a `.pth` file, as most do. */
const BACKEND = `import os, zipfile
def wheel(folder, name, files, scripts=""):
    info = f"{name}-1.dist-info/"
    files = {**files, info + "METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1\\n",
        info + "WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
        info + "entry_points.txt": "[console_scripts]\\n" + scripts}
    with zipfile.ZipFile(f"{folder}/{name}-1-py3-none-any.whl", "w") as archive:
        for path, text in files.items(): archive.writestr(path, text)
        archive.writestr(info + "RECORD", "".join(path + ",,\\n" for path in [*files, info + "RECORD"]))
    return f"{name}-1-py3-none-any.whl"
def build_editable(folder, *_args, **_options):
    return wheel(folder, "app", {"app.pth": os.path.abspath("src")})
`;
const WHEELS = `from backend import wheel
wheel(".", "runner", {"runner.py": "def main(): exec(open('check.py').read())"}, "runner = runner:main")
wheel("more", "extra", {"extra.py": ""})`;

/** A `src` layout that is installed as editable, with a test runner that no manifest names and no index has. */
function pythonProject({ venv = '../env', isActive = true, check = 'runner', config, ...options } = {}) {
  const wheels = scratch({ 'backend.py': BACKEND, 'more/.keep': '' });
  execFileSync(PYTHON, ['-c', WHEELS], { cwd: wheels });
  const p = project({
    files: {
      '.gitignore': '.venv\n__pycache__\n',
      'backend.py': BACKEND,
      'pyproject.toml':
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n[project]\nname = "app"\nversion = "1"\n',
      'src/app/__init__.py': 'answer = 1\n',
      'check.py': 'import app\nassert app.answer == 1\n',
    },
    config: { checks: [check], ...config },
    env: { PIP_NO_INDEX: '1', PIP_FIND_LINKS: join(wheels, 'more') },
    ...options,
  });
  symlinkSync(PYTHON, join(p.bin, 'python3'));
  const prefix = p.path(venv);
  const sh = (command) => execFileSync('/bin/sh', ['-c', command], { cwd: p.root, env: p.env, stdio: 'pipe' });
  sh(`python3 -m venv --without-pip ${prefix}`);
  symlinkSync(sharedPip, join(siteOf(prefix), 'pip'));
  sh(`${prefix}/bin/python -m pip install ${wheels}/runner-1-py3-none-any.whl -e .`);
  if (isActive) Object.assign(p.env, { VIRTUAL_ENV: prefix, PATH: `${prefix}/bin:${p.bin}` });
  return { ...p, sh, wheels, installed: () => readdirSync(siteOf(prefix)) };
}

/** Its first attempt breaks the test, which the checkout's code would still pass. Its second is right only here. */
function breaksThenFixes(a) {
  a.write('src/app/__init__.py', 'answer = 22\n');
  if (a.attempt > 1) a.write('check.py', 'import app\nassert app.answer == 22\n');
  a.tick();
}

test.each([
  ['an active environment elsewhere', {}],
  ['an active environment in the project', { venv: '.venv' }],
  [
    'an environment that the check names by its full path',
    { isActive: false, check: '$HOME/env/bin/runner', venv: '../home/env' },
  ],
  [
    'the environment in the project, with the `setup` that init writes',
    {
      venv: '.venv',
      isActive: false,
      check: '.venv/bin/runner',
      config: { setup: ['python3 -m venv .venv', '.venv/bin/python -m pip install -e .'] },
    },
  ],
])("the checks import the worktree's code, in %s", async (_name, options) => {
  const p = pythonProject({ ...options, agent: breaksThenFixes });
  const before = p.installed();
  const run = await p.run('build');
  expect([run.code, p.calls().length], run.output).toEqual([0, 2]);
  expect(p.installed()).toEqual(before);
  expect(p.git('status', '--porcelain')).toBe('');
});

test('so do those of a loop, and of its merge', async () => {
  const p = pythonProject({ agent: breaksThenFixes });
  const loop = await p.run('build --worktree --branch side');
  expect([loop.code, p.calls().length], loop.output).toEqual([0, 2]);
  const merge = await p.run('loops merge side');
  expect([merge.code, p.landed()], merge.output).toEqual([0, ['T1']]);
});

test("an agent's pip install stays in the worktree, and counts only once a manifest names the package", async () => {
  const p = pythonProject({
    data: 'import extra\n',
    agent(a, source) {
      a.sh('pip install extra');
      a.write('check.py', source);
      a.sh('runner');
      if (a.attempt > 1) a.write('requirements.txt', 'extra\n');
      a.tick();
    },
  });
  await p.run('build 1 --sandbox off');
  expect(p.installed().join()).not.toContain('extra');
  const run = await p.run('build --sandbox off');
  expect([run.code, p.calls().length], run.output).toEqual([0, 2]);
  expect(p.calls()[1].brief).toMatch(/undid changes to .*site-packages\/extra/);
  p.sh('runner');
});

test('a new requirement that cannot be installed fails the task, and an old one does not', async () => {
  const p = pythonProject({
    agent(a) {
      a.write('requirements.txt', a.attempt === 1 ? 'old-and-absent\nmisspelt\n' : 'old-and-absent\nextra\n');
      a.write('check.py', a.attempt === 1 ? '' : 'import extra\n');
      a.tick();
    },
  });
  p.commit({ 'requirements.txt': 'old-and-absent\n' });
  const run = await p.run('build');
  expect([run.code, p.calls().length], run.output).toEqual([0, 2]);
  expect(p.calls()[1].brief).toContain('No matching distribution found for misspelt');
});

test("a package that only the user's environment has counts once a manifest names it", async () => {
  const p = pythonProject({
    agent(a) {
      a.write('check.py', 'import runner\n');
      if (a.attempt > 1) a.write('requirements.txt', 'runner\n');
      a.tick();
    },
  });
  const run = await p.run('build');
  expect([run.code, p.calls().length], run.output).toEqual([0, 2]);
  expect(p.calls()[1].brief).toContain('check.py imports runner, from the package runner.');
});

test("a private wheel is fetched with the user's login, for the worktree and for the checkout", async () => {
  const p = pythonProject({
    agent(a) {
      a.write('requirements.txt', 'extra\n');
      a.write('check.py', 'import extra\n');
      a.tick();
    },
  });
  const wheel = 'extra-1-py3-none-any.whl';
  const url = await privateRegistry(`Basic ${btoa('me:opensesame')}`, {
    '/extra/': `<a href="/${wheel}">${wheel}</a>`,
    [`/${wheel}`]: readFileSync(join(p.wheels, 'more', wheel)),
  });
  writeFiles(p.home, { '.netrc': 'machine 127.0.0.1 login me password opensesame\n' });
  const env = { PIP_NO_INDEX: undefined, PIP_FIND_LINKS: undefined, PIP_INDEX_URL: url };
  const run = await p.run('build --sandbox on', { env });
  expect([run.code, p.calls().length], run.output).toEqual([0, 1]);
  p.sh('runner');
});
