import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/config/load.ts';
import { refusalOf } from '../support/refusal.js';
import { scratch } from '../support/scratch.js';

const FILE = '.vralphy/config.json';
const loadIn = (root, configFlag) => loadConfig({ root, cwd: root, configFlag, flags: {}, env: {} });
const loadText = (text) => loadIn(scratch({ [FILE]: text }));

function enter(folder) {
  const before = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
}

test('a BOM, CRLF, comments and trailing commas change nothing', () => {
  const typed = '\uFEFF// mine\r\n{\r\n  "$schema": "x", /* why */\r\n  "checks": ["curl http://a",],\r\n}\r\n';
  expect(loadText(typed).settings).toEqual(loadText('{"checks":["curl http://a"]}').settings);
});

test.each(['', '\uFEFF\n', '// nothing yet\n'])('a file of %j sets nothing', (text) => {
  expect(loadText(text).settings).toEqual(loadText('{}').settings);
});

test('the legacy file is read alone, and named when the newer one hides it', () => {
  const legacy = { 'vralphy.config.json': '{"engine": "codex"}' };
  expect(loadIn(scratch(legacy))).toMatchObject({ origins: { engine: 'vralphy.config.json' }, warnings: [] });
  const root = scratch({ ...legacy, [FILE]: '' });
  expect(loadIn(root)).toMatchObject({
    settings: { engine: 'claude' },
    file: join(root, FILE),
    warnings: [expect.stringContaining('vralphy.config.json is ignored')],
  });
});

test("a parent folder's config is not the project's", () => {
  expect(loadIn(join(scratch({ [FILE]: '{}', 'app/a': '' }), 'app')).file).toBeNull();
});

test.each(['ci.json', 'ci.jsonc', 'ci'])("--config %s replaces the project's file", (name) => {
  const { settings, origins } = loadIn(scratch({ [FILE]: '{"push": true}', [name]: '{"budget": 3}' }), name);
  expect([settings.push, settings.budget, origins.budget]).toEqual([false, 3, name]);
});

test('a config that is missing or cannot be read is an error', () => {
  const root = scratch({ [`${FILE}/inside`]: '', 'vralphy.config.json': '{}' });
  expect(refusalOf(() => loadIn(root, 'nope.json'))).toMatch(/no config file .*nope\.json/);
  expect(refusalOf(() => loadIn(root, '.vralphy'))).toContain('cannot be read');
  expect(refusalOf(() => loadIn(root, '--verbose'))).toContain('--config requires a value');
  expect(refusalOf(() => loadIn(root))).toContain(`${FILE} cannot be read`);
});

test.each([
  ['"planing_model": "opus"', '"planing_model" is an unknown key. Did you mean "planningModel"?'],
  ['"skills": "x"', 'Did you mean "skillsDir"?'],
  ['"colour": true', 'Remove it, or use one of: $schema, engine,'],
  ['"__proto__": {}', 'is an unknown key'],
  ['"push": "yes"', '"push" cannot be "yes". It must be true or false.'],
  ['"budget": null', 'It must be an amount of dollars'],
  ['"checks": "npm test"', 'It must be a list of commands'],
  ['"checks": ["a", 5]', '"checks[1]" cannot be 5. It must be a shell command, or an object with "run".'],
  ['"checks": [" "]', 'It must be a shell command.'],
  ['"checks": ["npm\u00A0test"]', 'this has a no-break space'],
  ['"checks": [{"name": "a"}]', '"checks[0].run" is missing.'],
  ['"checks": [{"rn": "a"}]', '"checks[0].rn" is an unknown key. Did you mean "run"?'],
  ['"checks": [{"run": "a", "timeout": "x"}]', '"checks[0].timeout" cannot be "x". It must be seconds'],
  ['"checks": [{"run": "a", "retries": 1.5}]', 'It must be a whole number from 0 to 10.'],
  ['"fallback": [{"engine": "x"}]', 'It must be one of claude, opencode, codex, cursor.'],
  ['"engine": "codex"', '"engine" is already set on line 2.'],
  ['"push": true "budget": 1', 'Add a comma'],
  ["'push': true", 'straight double quotes'],
  ['"skillsDir": "C:\\skills"', 'Write each backslash as \\\\'],
  [`"checks": ${'['.repeat(100_000)}`, 'nested more than 20'],
])('mistake %# is named with its line and the way out', (line, said) => {
  const refusal = refusalOf(() => loadText(`{\r\n  "engine": "claude",\r\n  ${line}\r\n}`));
  expect(refusal).toContain(`${FILE}:3: `);
  expect(refusal).toContain(said);
});

test.each(['[]', 'null', '"codex"'])('a config of %s is refused', (text) => {
  expect(refusalOf(() => loadText(text))).toContain(`the config cannot be ${text}. It must be an object`);
});

test('an oversized file is refused', () => {
  expect(refusalOf(() => loadText(`{}${' '.repeat(1_000_000)}`))).toContain('limit of 1 MB');
});

test('a malformed package.json in the current folder does no harm', () => {
  const root = scratch({ 'package.json': '{ broken', [FILE]: '{"budget": 1}' });
  enter(root);
  expect(loadIn(root).settings.budget).toBe(1);
});

test("cosmiconfig's own settings in the current folder change nothing", () => {
  const cosmiconfig = { searchPlaces: ['other.json'] };
  const root = scratch({
    'package.json': JSON.stringify({ cosmiconfig, vralphy: { budget: 3 } }),
    'other.json': '{"budget": 2}',
    [FILE]: '{"budget": 1}',
  });
  enter(root);
  expect(loadIn(root).settings.budget).toBe(1);
});

test('no script is ever run', () => {
  const marker = join(scratch(), 'ran');
  const script = `require('fs').writeFileSync(${JSON.stringify(marker)}, ''); module.exports = {};`;
  const root = scratch({
    '.config/config.cjs': script,
    'vralphy.config.cjs': script,
    'imports.json': '{"$import": "vralphy.config.cjs"}',
    [FILE]: '{"budget": 1}',
  });
  enter(root);

  expect(loadIn(root).settings.budget).toBe(1);
  expect(refusalOf(() => loadIn(root, 'vralphy.config.cjs'))).toContain('not valid JSON');
  expect(refusalOf(() => loadIn(root, 'imports.json'))).toContain('"$import" is an unknown key');
  expect([existsSync(marker), process.cwd()]).toEqual([false, root]);
});
