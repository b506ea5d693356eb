import { join } from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { ENGINES, engineNamed } from '../../src/engines/registry.ts';
import { inspectInstallation } from '../../src/engines/version.ts';
import { UserError } from '../../src/errors.ts';
import { callIn, NO_MODELS, standIn } from './stand-in.js';

test('an unknown engine is refused with the known ones', () => {
  expect(engineNamed('Codex').name).toBe('codex');
  expect(() => engineNamed('cursor')).toThrow(expect.objectContaining({ fix: 'Use one of: claude, codex, opencode.' }));
});

test('a version is read from the words around it, and is null for a broken engine', async () => {
  const engineVersion = async (engine, place) => (await inspectInstallation(engine, place)).version;
  expect(await engineVersion(engineNamed('codex'), standIn('codex', 'echo codex-cli 0.9.1-beta.2'))).toBe(
    '0.9.1-beta.2',
  );
  expect(await engineVersion(engineNamed('codex'), standIn('codex', 'echo needs 1.2; exit 1'))).toBeNull();
});

test.each([
  ['claude', 'echo \'{"loggedIn":false}\'; exit 1', 'out'],
  ['claude', 'echo hello', 'unknown'],
  ['codex', 'echo "Not logged in" >&2; exit 1', 'out'],
  ['codex', 'echo "Logged in using an API key - sk-123" >&2', 'in'],
  ['opencode', 'echo opencode/big-pickle', 'unknown'],
  ['opencode', 'echo opencode/big-pickle; echo openai/gpt-6-sol', 'in'],
])('%s answering `%s` is logged %s', async (name, script, state) => {
  const login = await engineNamed(name).loginState(standIn(name, script));
  expect(login).toEqual({ state, detail: expect.not.stringContaining('sk-123') });
});

test.each([
  ['claude', 'ANTHROPIC_API_KEY'],
  ['codex', 'CODEX_API_KEY'],
])('%s warns of %s without showing it', (name, variable) => {
  const warn = (value) => engineNamed(name).startWarnings({ [variable]: value }, { hasTokenLimit: false });
  expect(warn('sk-123')).toEqual([expect.stringContaining(variable)]);
  expect(warn('sk-123')[0]).not.toContain('sk-123');
  expect(warn('')).toEqual([]);
});

test.each([
  ['skill', '.claude/skills/a/SKILL.md', ['claude', 'opencode']],
  ['skill', '.agents/skills/a/SKILL.md', ['codex', 'opencode']],
  ['skill', '.claude/skills/a.md', []],
  ['skill', '.claude/skills/group/a/SKILL.md', []],
  ['agent', '.claude/agents/group/a.md', ['claude']],
  ['agent', '.opencode/agents/a.md', ['opencode']],
  ['agent', '.codex/agents/a.md', []],
])('the %s %s is found by %j', (kind, path, names) => {
  expect(ENGINES.filter((engine) => engine.discovers(kind, path)).map(({ name }) => name)).toEqual(names);
});

describe("a user's OPENCODE_CONFIG_CONTENT", () => {
  const configFrom = (content) => {
    const call = callIn({ cwd: '/project', env: { OPENCODE_CONFIG_CONTENT: content } });
    return JSON.parse(engineNamed('opencode').invocation(call).env.OPENCODE_CONFIG_CONTENT);
  };

  test('is kept, with our rules after its own', () => {
    const config = configFrom(
      '{ /* mine */ "model": "a/b", "permission": "ask", "agent": {"general": {"model": "c/d"}}, }',
    );
    expect(config).toMatchObject({
      model: 'a/b',
      agent: { general: { model: 'c/d' } },
      permission: { 'edit *': 'deny' },
    });
    expect(Object.entries(config.permission)[0]).toEqual(['*', 'ask']);
  });

  test('is refused when it is broken', () => {
    expect(() => configFrom('{"model":')).toThrow(UserError);
  });
});

describe('an interview', () => {
  const rules = '- Ask "one" thing\n\tat a \\ time é';
  const interview = (name) => {
    const place = standIn(name, '');
    const call = { ...place, models: NO_MODELS, rules, opening: '/login page', file: join(place.cwd, 'specs/a.md') };
    return engineNamed(name).interactive(call).args;
  };

  test.each(ENGINES.map(({ name }) => name))('on %s opens with text, not a command', (name) => {
    expect(interview(name).at(-1)).toMatch(/^[^/].*\/login page$/s);
  });

  test('on codex carries its rules unchanged', () => {
    const setting = interview('codex').find((arg) => arg.startsWith('developer_instructions='));
    expect(parse(setting).developer_instructions).toBe(rules);
  });
});
