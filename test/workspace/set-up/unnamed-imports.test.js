import { expect, test } from 'vitest';
import { Git } from '../../../src/git/git.ts';
import { unnamedImports } from '../../../src/workspace/set-up/unnamed-imports.ts';
import { project } from '../../support/project.js';

const PACKAGES = [
  { name: 'PyYAML', modules: ['yaml'], requires: [] },
  { name: 'web_kit', modules: ['webkit'], requires: ['idna>=2', 'PyYAML; extra == "yaml"'] },
  { name: 'idna', modules: ['idna'], requires: [] },
  { name: 'pytest', modules: ['pytest'], requires: [] },
];
const YAML = { 'app/main.py': 'import os, yaml as y\n' };

async function objection(before, after) {
  const p = project({ files: before, agent: null });
  p.write(after);
  p.git('add', '-A');
  const change = { tree: p.git('write-tree'), files: Object.keys(after).map((path) => ({ path })) };
  return unnamedImports(new Git({ top: p.root, gitDir: p.path('.git') }, p.env), change, PACKAGES);
}

test.each([
  ['a new import', {}, YAML],
  ['one in a function, with CRLF', {}, { 'a.py': 'def f():\r\n    from yaml.loader import Loader\r\n' }],
  ['one after a guarded one', {}, { 'a.py': 'try:\n    import x\nexcept ImportError:\n    pass\nimport yaml\n' }],
  ['a name that is only in a comment', { 'requirements.txt': '# pyyaml\n' }, YAML],
  ['an extra that is not asked for', { 'requirements.txt': 'web-kit\n' }, YAML],
  [
    'the removal of a requirement that is in use',
    { ...YAML, 'requirements.txt': 'pyyaml' },
    { 'requirements.txt': '' },
  ],
])('%s is refused', async (_name, before, after) => {
  expect((await objection(before, after))?.summary).toBe('no manifest names the Python package PyYAML');
});

test.each([
  ['a named package', {}, { ...YAML, 'api/pyproject.toml': 'dependencies = ["pyyaml>=6"]' }],
  ['one that a named package needs', { 'requirements/base.txt': 'Web.Kit==1\n' }, { 'a.py': 'import idna\n' }],
  ['one that an extra brings', { 'setup.py': 'setup(install_requires=["web-kit[yaml]"])' }, YAML],
  ['a locked one', { 'uv.lock': '[[package]]\nname = "pyyaml"\n' }, YAML],
  ['one that the project imported already', { 'old.py': 'import yaml\n' }, YAML],
  ["a module of the project's own", { 'app/yaml/__init__.py': '' }, YAML],
  ['an optional import', {}, { 'a.py': 'try:\n\n    import yaml\nexcept ImportError:\n    yaml = None\n' }],
  ['an example in a docstring', {}, { 'a.py': '"""\nimport yaml\n"""\n' }],
  ['the test runner', {}, { 'test_a.py': 'import pytest\n' }],
])('%s passes', async (_name, before, after) => {
  expect(await objection(before, after)).toBeNull();
});
