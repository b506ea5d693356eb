import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Git } from '../../src/git/git.ts';
import { mergeFile } from '../../src/workspace/merge/resolve.ts';
import { SYSTEM_PATH } from '../support/project.js';
import { scratch } from '../support/scratch.js';

function merger() {
  const top = scratch();
  const env = { PATH: SYSTEM_PATH, HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
  execFileSync('git', ['init', '-q', '--template='], { cwd: top, env });
  const git = new Git({ top, gitDir: join(top, '.git') }, env);
  return (path, base, landed, work) => mergeFile(git, path, { base, landed, work });
}

/** `§` marks the place in `base` at which both sides insert. */
const inserting = (path, base, landed, work) =>
  merger()(path, ...['', landed, work].map((text) => base.replace('§', () => text)));

describe('lines that two tasks insert at one place are both kept', () => {
  test.each([
    ['a changelog', 'CHANGELOG.md', '# Changes\n\n§- old\n', '- fix: a\n', '- fix: b\n', '- fix: a\n- fix: b\n'],
    ['CRLF', 'CHANGELOG.md', '# Changes\r\n§', '- a\r\n', '- b\r\n', '- a\r\n- b\r\n'],
    ['an entry of two lines', 'NEWS', 'x\n§', '- a\n  too\n', '- b\n  too\n', '- a\n  too\n- b\n  too\n'],
    [
      'entries under their own headings',
      'CHANGELOG.md',
      '## Unreleased\n§',
      '\n### Added\n\n- a\n\n### Fixed\n\n- b\n',
      '\n### Added\n\n- c\n',
      '\n### Added\n\n- a\n- c\n\n### Fixed\n\n- b\n',
    ],
    ['an entry beside a new heading', 'a.md', '## A\n- x\n§', '\n## B\n- b\n', '- y\n', '- y\n\n## B\n- b\n'],
    [
      'exports, which stay sorted',
      'index.js',
      '// All.\n§',
      "export { b } from './b.js';\n",
      "export { a } from './a.js';\n",
      "export { a } from './a.js';\nexport { b } from './b.js';\n",
    ],
    [
      'an import that both need, once',
      'app.py',
      'import sys\n§\nrun()\n',
      'import json\nimport os\n',
      'import os\nimport re\n',
      'import json\nimport os\nimport re\n',
    ],
    [
      'routes that end in the same lines',
      'app.js',
      'const app = make();\n§app.listen();\n',
      "app.get('/a', (req, res) => {\n  res.end();\n});\n",
      "app.post('/a', (req, res) => {\n  res.end();\n});\n",
      "app.get('/a', (req, res) => {\n  res.end();\n});\napp.post('/a', (req, res) => {\n  res.end();\n});\n",
    ],
    [
      'functions whose comments start alike',
      'lib.ts',
      'let x;\n§',
      '\n/**\n * A.\n */\nfunction a() {}\n',
      '\n/**\n * B.\n */\nfunction b() {}\n',
      '\n/**\n * A.\n */\nfunction a() {}\n\n/**\n * B.\n */\nfunction b() {}\n',
    ],
    [
      'a method, which stays in its class',
      'lib.py',
      'class A:\n    x = 1\n§',
      '\ndef f():\n    pass\n',
      '\n    def g(self):\n        pass\n',
      '\n    def g(self):\n        pass\n\ndef f():\n    pass\n',
    ],
    ['a key, which stays in its section', 'a.ini', '[a]\nx=1\n§', '[b]\nz=1\n', 'y=1\n', 'y=1\n[b]\nz=1\n'],
    ['entries of an object', 'a.js', 'use({\n§});\n', '  a: 1,\n', '  b: 1,\n', '  a: 1,\n  b: 1,\n'],
    ['Go imports', 'a.go', 'package a\nimport (\n§)\n', '\t"os"\n', '\t"fmt"\n', '\t"fmt"\n\t"os"\n'],
    ['Rust modules', 'lib.rs', '//! x\n§', 'pub mod b;\n', 'pub mod a;\n', 'pub mod a;\npub mod b;\n'],
    ['YAML', 'a.yml', 'x:\n§', '  a:\n    on: 1\n', '  b:\n    on: 1\n', '  a:\n    on: 1\n  b:\n    on: 1\n'],
    ['requirements', 'requirements.txt', 'a\n§', 'b==1\n', 'c==1\n', 'b==1\nc==1\n'],
    ['comments alone', 'a.js', 'x();\n§', '// a\n', '// b\n', '// a\n// b\n'],
    [
      'a module that both make',
      'index.js',
      '§',
      'export const a = 1;\n',
      'export const b = 1;\n',
      'export const a = 1;\nexport const b = 1;\n',
    ],
    ['a changelog that both make', 'CHANGELOG.md', '§', '# Log\n\n- a\n', '# Log\n\n- b\n', '# Log\n\n- a\n- b\n'],
  ])('%s', async (_, path, base, landed, work, merged) => {
    expect(await inserting(path, base, landed, work)).toBe(base.replace('§', () => merged));
  });

  test('after a last line that has no line end', async () => {
    expect(await merger()('CHANGELOG.md', '- x', '- x\n- a', '- x\n- b')).toBe('- x\n- a\n- b');
  });

  test('no line is lost, and each side keeps its order', async () => {
    const merge = merger();
    const shape = fc.constantFrom('- §', '  §', '§', '## §', '### §', '- §\n', '| § | x |');
    const side = (name) =>
      fc
        .array(shape, { minLength: 1, maxLength: 5 })
        .map((lines) => lines.map((line, at) => line.replace('§', name + at)));
    const property = fc.asyncProperty(side('a'), side('b'), async (landed, work) => {
      const merged = await merge('a.md', 'top\n', `top\n${landed.join('\n')}\n`, `top\n${work.join('\n')}\n`);
      expect(merged.match(/a\d/g)).toEqual(landed.join().match(/a\d/g));
      expect(merged.match(/b\d/g)).toEqual(work.join().match(/b\d/g));
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe('an agent gets', () => {
  test.each([
    ['one function', 'a.js', 'x();\n§', 'function f() {\n  a();\n}\n', 'export async function f() {\n  b();\n}\n'],
    ['one imported name', 'a.js', 'x();\n§', "import { f } from 'a';\n", "import { g as f } from 'b';\n"],
    ['one exported name', 'a.ts', 'x();\n§', "export { f } from 'a';\n", 'export const f = 1;\n'],
    ['two default exports', 'a.js', 'x();\n§', 'export default a;\n', 'export default b;\n'],
    ['one CommonJS export', 'a.js', 'x();\n§', 'exports.f = a;\n', 'exports.f = b;\n'],
    ['one key of an object', 'a.js', 'use({\n§});\n', '  port: 1,\n', "  'port': 2,\n"],
    ['one key in brackets', 'a.py', 'x()\n§', "handlers['a'] = f\n", 'handlers["a"] = g\n'],
    ['one route', 'a.js', 'x();\n§', "app.get('/a', one);\n", 'app.get("/a", two);\n'],
    [
      'one route in a list',
      'a.js',
      'use([\n§]);\n',
      "  { path: '/a', to: A },\n",
      "  {\n    path: '/a',\n    to: B,\n  },\n",
    ],
    [
      'one route as an element',
      'a.jsx',
      '<A>\n§</A>;\n',
      '  <Route path="/a" to={A} />\n',
      '  <Route path="/a" to={B} />\n',
    ],
    [
      'one decorated route',
      'a.py',
      'x()\n§',
      "@app.get('/a')\ndef f():\n    pass\n",
      "@app.get('/a')\ndef g():\n    pass\n",
    ],
    [
      'one method',
      'A.java',
      'class A {\n§}\n',
      '  int f() {\n    return 1;\n  }\n',
      '  public int f() {\n    return 2;\n  }\n',
    ],
    ['one case', 'a.js', 'switch (x) {\n§}\n', "  case 'a':\n    f();\n", "  case 'a':\n    g();\n"],
    ['one number', 'a.proto', 'message A {\n§}\n', '  string a = 2;\n', '  string b = 2;\n'],
    ['one variable', '.env.example', 'A=1\n§', 'B=1\n', 'B=2\n'],
    ['one target', 'Makefile', 'all:\n\ttrue\n§', 'lint:\n\ta\n', 'lint:\n\tb\n'],
    ['one key of YAML', 'a.yml', 'x: 1\n§', 'a: 1\n', 'a: 2\n'],
    ['one rule of a style sheet', 'a.css', 'p {}\n§', '.a {\n  top: 0;\n}\n', '.a {\n  top: 1px;\n}\n'],
    ['one package', 'requirements.txt', 'a\n§', 'Flask==2\n', 'flask>=3\n'],
    ['one row of a table', 'a.md', '| a | b |\n§', '| `--x` | one |\n', '| `--x` | two |\n'],
    ['a statement that each may need', 'a.js', 'function f() {\n§}\n', '  a();\n  count++;\n', '  b();\n  count++;\n'],
    ['a result that does not parse', 'a.py', 'if x:\n    a()\n§', 'else:\n    b()\n', 'else:\n    c()\n'],
    ['two texts under one new name', 'VERSION', '§', '1.0\n', '2.0\n'],
  ])('%s from both', async (_, ...args) => {
    expect(await inserting(...args)).toBeNull();
  });

  test.each([
    ['two edits of a line', 'b\n', 'c\n'],
    ['an edit beside an insertion', 'b\n', 'a\nc\n'],
    ['a deletion beside an insertion', '', 'a\nc\n'],
  ])('%s', async (_, landed, work) => {
    expect(await merger()('a.md', 'top\na\n', `top\n${landed}`, `top\n${work}`)).toBeNull();
  });
});

describe('manifests are merged by structure', () => {
  const json = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;

  test.each([2, 4, '\t'])('package.json, in its own order and with an indent of %j', async (indent) => {
    const sides = [
      { name: 'x', scripts: { test: 't' }, dependencies: { m: '1', old: '1' } },
      { name: 'x', scripts: { test: 't' }, dependencies: { m: '2', old: '1', z: '1' }, devDependencies: { y: '1' } },
      { name: 'x', scripts: { test: 't', lint: 'l' }, dependencies: { m: '1', n: '1' }, devDependencies: { b: '1' } },
    ];
    expect(await merger()('package.json', ...sides.map((side) => json(side, indent)))).toBe(
      json(
        {
          name: 'x',
          scripts: { lint: 'l', test: 't' },
          dependencies: { m: '2', n: '1', z: '1' },
          devDependencies: { b: '1', y: '1' },
        },
        indent,
      ),
    );
  });

  test('other JSON gains keys and entries, but takes no edit', async () => {
    const merge = (...sides) => merger()('en.json', ...sides.map((side) => json(side)));
    expect(await merge({ x: 1 }, { x: 1, a: 1 }, { x: 1, b: 1 })).toBe(json({ x: 1, a: 1, b: 1 }));
    expect(await merge([{ id: 1 }], [{ id: 1 }, { id: 2, a: 1 }], [{ id: 1 }, { id: 2, b: 1 }])).toBeNull();
    expect(await merge({ a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 2 })).toBeNull();
  });

  test.each([
    ['package.json', '{"dependencies":{§}}', '"a":"1"', '"a":"2"'],
    ['Cargo.toml', '[dependencies]\n§', 'a = "1"\n', 'a = "2"\n'],
    ['pyproject.toml', '[project]\ndependencies = [§]\n', '"a>=1"', '"A==2"'],
  ])('two versions of one package in %s go to an agent', async (...args) => {
    expect(await inserting(...args)).toBeNull();
  });

  test.each([
    ['pyproject.toml', '[project]\ndependencies = [§]\n\n# Kept.\n[tool.x]\n', '"b>=1"', '"a>=1"', '"a>=1", "b>=1"'],
    [
      'pyproject.toml',
      '[project]\ndependencies = [§]\n',
      '\n    "b>=1",\n',
      '\n    "a>=1",\n',
      '\n    "a>=1",\n    "b>=1",\n',
    ],
    [
      'Cargo.toml',
      '[package]\nname = "x"\n§',
      '\n[dependencies]\nb = "1" # Why.\n',
      '\n[dependencies]\na = { version = "1" }\n\n[dev-dependencies]\nc = "1"\n',
      '\n[dependencies]\na = { version = "1" }\nb = "1" # Why.\n\n[dev-dependencies]\nc = "1"\n',
    ],
    [
      'go.mod',
      'module x\n\ngo 1.22\n§\nreplace q => ../q\n',
      '\nrequire b.io/b v1.0.0\n\nrequire c.io/c v1.10.0 // indirect\n',
      '\nrequire (\n\ta.io/a v1.0.0\n\tc.io/c v1.9.0 // indirect\n)\n',
      '\nrequire (\n\ta.io/a v1.0.0\n\tb.io/b v1.0.0\n)\n\nrequire c.io/c v1.10.0 // indirect\n',
    ],
  ])('%s keeps both packages, and its layout', async (path, base, landed, work, merged) => {
    expect(await inserting(path, base, landed, work)).toBe(base.replace('§', merged));
  });
});
