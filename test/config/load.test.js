import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeSettings, loadConfig } from '../../src/config/load.ts';
import { refusalOf } from '../support/refusal.js';
import { scratch } from '../support/scratch.js';

function load({ file, flags = {}, env = {} } = {}) {
  const root = scratch(file ? { '.vralphy/config.json': JSON.stringify(file) } : {});
  return { root, ...loadConfig({ root, cwd: join(root, 'sub'), flags, env }) };
}

test('with nothing set, the defaults hold', () => {
  const { settings, origins, file, warnings } = load();
  expect(settings).toStrictEqual({
    engine: 'claude',
    engines: [],
    checks: [],
    skipChecks: [],
    hooks: [],
    notify: [],
    parallel: 1,
    inPlace: false,
    mcpServers: [],
    economy: false,
    setup: [],
    copy: [],
    allowSecrets: [],
    push: false,
    timeout: 7_200_000,
    idleTimeout: 1_800_000,
    fallback: [],
    review: 'auto',
    exam: true,
    sandbox: 'auto',
    sandboxAllow: [],
    sandboxWritable: [],
  });
  expect(new Set(Object.values(origins))).toEqual(new Set(['default']));
  expect({ file, warnings }).toEqual({ file: null, warnings: [] });
});

test('flags beat variables, which beat the file, and each value tells its origin', () => {
  const config = load({
    file: { planningModel: 'a', executorModel: 'a', budget: 7.5, push: true, until: '7:05', checks: ['npm test'] },
    env: { VRALPHY_PLANNING_MODEL: 'b', VRALPHY_EXECUTOR_MODEL: 'b', VRALPHY_BUDGET: '', VRALPHY_RUN_ID: 'r' },
    flags: { planningModel: 'c', push: false, timeout: '5430', idleTimeout: '0', verbose: true },
  });
  expect(config.warnings).toEqual([]);
  expect(describeSettings(config).map(({ key, value, origin }) => `${key}=${value} ${origin}`)).toEqual(
    expect.arrayContaining([
      'planningModel=c --planning-model',
      'executorModel=b VRALPHY_EXECUTOR_MODEL',
      'budget=$7.5 .vralphy/config.json',
      'until=07:05 .vralphy/config.json',
      'checks=npm test .vralphy/config.json',
      'push=false --push',
      'timeout=1h30m30s --timeout',
      'idleTimeout=none --idle-timeout',
      'maxTokens=not set default',
      'engine=claude default',
    ]),
  );
});

describe('a value', () => {
  test.each([
    ['timeout', 90, 90_000],
    ['timeout', '90', 90_000],
    ['timeout', 0.5, 500],
    ['timeout', '90s', 90_000],
    ['timeout', '1h30m', 5_400_000],
    ['timeout', '1H 30min', 5_400_000],
    ['timeout', '1.5h', 5_400_000],
    ['timeout', 0, 0],
    ['budget', '$7.50', 7.5],
    ['maxTokens', '500k', 500_000],
    ['maxTokens', '1.5M', 1_500_000],
    ['maxTokens', 1234, 1234],
    ['until', '23:59', '23:59'],
    ['until', '7:05', '07:05'],
    ['engine', 'OpenCode', 'opencode'],
  ])('of %s written as %j means the same in the file and in a flag', (key, given, meant) => {
    expect(load({ file: { [key]: given } }).settings[key]).toEqual(meant);
    expect(load({ flags: { [key]: String(given) } }).settings[key]).toEqual(meant);
  });

  test.each([
    ...['', 'soon', '-1', '30m1h', '1.2.3', '500ms', '600h', '1e9'].map((given) => ['timeout', given]),
    ...['0', '-5', '7,50', 'Infinity', '0x10'].map((given) => ['budget', given]),
    ...['24:00', '7', '7:5', '7:00pm'].map((given) => ['until', given]),
    ['engine', 'gemini'],
    ['review', 'sometimes'],
  ])('of --%s is refused by name when it is %j', (key, given) => {
    expect(refusalOf(() => load({ flags: { [key]: given } }))).toContain(`--${key} cannot be "${given}". It must be `);
  });

  test.each(['0', '1.500', '1,000', 'lots'])('of a variable is refused by name when it is %j', (given) => {
    expect(refusalOf(() => load({ env: { VRALPHY_MAX_TOKENS: given } }))).toMatch(/^VRALPHY_MAX_TOKENS cannot .*500k/);
  });

  test.each([
    ['1', true],
    ['Yes', true],
    ['false', false],
    ['0', false],
  ])('of VRALPHY_PUSH=%s is %s', (given, meant) => {
    expect(load({ file: { push: !meant }, env: { VRALPHY_PUSH: given } }).settings.push).toBe(meant);
  });

  test('of VRALPHY_PUSH that is neither is refused', () => {
    expect(refusalOf(() => load({ env: { VRALPHY_PUSH: 'maybe' } }))).toContain('It must be true or false');
  });

  test.each(['engine', 'skills'])('of --%s that is the next flag is caught', (flag) => {
    expect(refusalOf(() => load({ flags: { [flag]: '--verbose' } }))).toContain(`--${flag} requires a value`);
  });
});

test('a variable that only looks like a setting is a warning', () => {
  expect(load({ env: { VRALPHY_BUDGT: '5', VRALPHY_CHECKS: 'make', VRALPHY_ROLE: 'build' } }).warnings).toEqual([
    'VRALPHY_BUDGT is ignored. Did you mean VRALPHY_BUDGET?',
    'VRALPHY_CHECKS is ignored. Set "checks" in the config file.',
  ]);
});

test("the file's paths start from the root, and a flag's from the current folder", () => {
  const { root, settings } = load({
    file: { skillsDir: 'skills', sandboxWritable: ['~/.m2', 'out', '~odd'] },
    flags: { agents: 'agents' },
    env: { HOME: '/home/kim' },
  });
  expect(settings).toMatchObject({
    skillsDir: join(root, 'skills'),
    agentsDir: join(root, 'sub/agents'),
    sandboxWritable: ['/home/kim/.m2', join(root, 'out'), join(root, '~odd')],
  });
});

test('checks get their defaults and names of their own', () => {
  const inFull = { name: 'e2e', run: 'make e2e', retries: 2, paths: ['web/**'], results: 'out/*.xml' };
  const { checks } = load({ file: { checks: ['npm test', { ...inFull, timeout: 0 }, { run: 'npm test' }] } }).settings;
  const plain = { name: 'npm test', run: 'npm test', timeoutMs: 1_800_000, retries: 0, paths: [] };
  expect(checks).toEqual([plain, { ...inFull, timeoutMs: 0 }, { ...plain, name: 'npm test (3)' }]);
});

test('each form of fallback gives an engine and its models', () => {
  const inFull = { engine: 'claude', executorModel: 'haiku' };
  const fallback = ['codex', 'Claude/sonnet', 'openai/gpt-6', 'opencode/anthropic/claude-x', inFull];
  const { settings, warnings } = load({ file: { engine: 'opencode', fallback } });
  expect(settings.fallback).toEqual([
    { engine: 'codex' },
    { engine: 'claude', planningModel: 'sonnet' },
    { engine: 'opencode', planningModel: 'openai/gpt-6' },
    { engine: 'opencode', planningModel: 'anthropic/claude-x' },
    inFull,
  ]);
  expect(warnings).toEqual([]);
});

test('a fallback that looks like a misspelt engine is a warning', () => {
  expect(load({ file: { fallback: ['codx'] } }).warnings).toEqual([expect.stringContaining('Did you mean codex?')]);
});

describe("the file's models", () => {
  const models = {
    planningModel: 'claude-x',
    executorModel: 'sonnet',
    fallback: ['claude-older', 'haiku', 'claude/z'],
  };

  test('stay with its engine, but for tier aliases', () => {
    const { settings, warnings } = load({ file: { engine: 'claude', ...models }, flags: { engine: 'codex' } });
    expect(settings.planningModel).toBeUndefined();
    expect(settings.executorModel).toBe('sonnet');
    expect(settings.fallback).toEqual([
      { engine: 'codex', planningModel: 'haiku' },
      { engine: 'claude', planningModel: 'z' },
    ]);
    expect(warnings).toEqual(
      ['claude-x', 'claude-older'].map(
        (id) => `${id} is not used: .vralphy/config.json sets it for claude, and --engine picks codex.`,
      ),
    );
  });

  test.each([
    ['the same engine is picked again', { engine: 'claude' }, 'claude'],
    ['the file names no engine', {}, 'opencode'],
  ])('are kept when %s', (_, file, picked) => {
    const { settings, warnings } = load({ file: { ...file, ...models }, env: { VRALPHY_ENGINE: picked } });
    expect({ model: settings.planningModel, warnings }).toEqual({ model: 'claude-x', warnings: [] });
  });
});
