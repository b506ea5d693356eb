import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { engineNamed } from '../../src/engines/registry.ts';
import { emit, NO_MODELS, standIn } from './stand-in.js';

const LEVELS = ['low', 'medium', 'high', 'xhigh', 'max'];
const warning = (text) => [expect.stringContaining(text)];

function resolveOnOpenCode(ids, choice) {
  const listing = ids.map((id) => {
    const variants = Object.fromEntries((id.includes('gpt-4') ? [] : LEVELS).map((level) => [level, {}]));
    return `${id}\n${JSON.stringify({ id, variants }, null, 2)}\n`;
  });
  return engineNamed('opencode').resolveModels(choice, standIn('opencode', 'cat list', { list: listing.join('') }));
}

function resolveOnCodex(choice) {
  const model = (slug, levels) => ({ slug, supported_reasoning_levels: levels.map((effort) => ({ effort })) });
  const models = [
    model('gpt-6.9-astra', LEVELS),
    model('gpt-6.10-astra', LEVELS),
    model('gpt-5.5', LEVELS.slice(0, 4)),
  ];
  return engineNamed('codex').resolveModels(choice, standIn('codex', emit({ models })));
}

describe('claude', () => {
  const resolve = (choice) => engineNamed('claude').resolveModels(choice, {});

  test('has opus and sonnet as defaults', async () => {
    expect(await resolve({})).toEqual({ planning: 'opus', executor: 'sonnet', effort: null, warnings: [] });
  });

  test('takes aliases in any case and full ids as they are', async () => {
    const models = await resolve({ planningModel: 'claude-opus-4-5-20250514', executorModel: 'Haiku' });
    expect(models).toMatchObject({ planning: 'claude-opus-4-5-20250514', executor: 'haiku', warnings: [] });
  });

  test('warns of a foreign model and of an effort that it lacks', async () => {
    const models = await resolve({ planningModel: 'gpt-4o', effort: 'minimal' });
    expect(models).toMatchObject({
      planning: 'gpt-4o',
      effort: 'low',
      warnings: [...warning('gpt-4o'), ...warning('minimal')],
    });
  });
});

describe('opencode', () => {
  const OFFERED = [
    'openrouter/anthropic/claude-opus-9',
    'azure/gpt-4o',
    'anthropic/claude-opus-4-5-20251101',
    'anthropic/claude-opus-5',
    'anthropic/claude-opus-5-5',
    'anthropic/claude-opus-5-5-fast',
    'openai/gpt-4o',
    'openai/gpt-4-turbo',
    'openai/gpt-6-sol',
    'openai/gpt-6-luna',
    'deepseek/deepseek-reasoner',
  ];

  test.each([
    ['OPUS', 'anthropic/claude-opus-5-5'],
    ['sonnet', 'openai/gpt-6-sol'],
    ['haiku', 'openai/gpt-6-luna'],
    ['GPT-4o', 'openai/gpt-4o'],
    ['gpt-4', 'openai/gpt-4-turbo'],
    ['deepseek-r1', 'deepseek/deepseek-reasoner'],
    ['azure/gpt-4o', 'azure/gpt-4o'],
  ])('resolves %s to %s', async (planningModel, planning) => {
    expect(await resolveOnOpenCode(OFFERED, { planningModel })).toEqual({ ...NO_MODELS, planning });
  });

  test('passes on an unknown id, and leaves a tier that nothing fills to the default', async () => {
    const models = await resolveOnOpenCode(['ollama/qwen'], { planningModel: 'constructor', executorModel: 'sonnet' });
    expect(models).toMatchObject({ planning: 'constructor', executor: null });
    expect(models.warnings).toEqual([...warning('"constructor"'), ...warning('"sonnet"')]);
  });

  test('says when the effort will have no effect', async () => {
    const models = await resolveOnOpenCode(OFFERED, { planningModel: 'gpt-4o', effort: 'high' });
    expect(models.warnings).toEqual(warning('no effort levels'));
  });
});

describe('codex', () => {
  test('gives each model the nearest effort that it has', async () => {
    expect(await resolveOnCodex({ planningModel: 'opus', executorModel: 'gpt-5.5', effort: 'max' })).toEqual({
      planning: 'gpt-6.10-astra',
      executor: 'gpt-5.5',
      effort: 'max',
      executorEffort: 'xhigh',
      warnings: warning('gpt-5.5'),
    });
  });

  test('passes on a foreign main model, but not a subagent model that could not be started', async () => {
    const models = await resolveOnCodex({ planningModel: 'deepseek-r1', executorModel: 'deepseek-chat' });
    expect(models).toMatchObject({ planning: 'deepseek-r1', executor: null });
    expect(models.warnings).toEqual([...warning('deepseek-r1'), ...warning('subagents')]);
  });

  test('raises "minimal" for its default model', async () => {
    expect(await resolveOnCodex({ effort: 'minimal' })).toMatchObject({ effort: 'low', warnings: warning('minimal') });
  });
});

describe.each(['codex', 'opencode'])('%s', (name) => {
  test('is not asked for its models when none is named', async () => {
    const place = standIn(name, 'touch asked');
    expect(await engineNamed(name).resolveModels({}, place)).toEqual(NO_MODELS);
    expect(existsSync(join(place.cwd, 'asked'))).toBe(false);
  });

  test('without a catalogue, only warns', async () => {
    const choice = { planningModel: 'opus', executorModel: 'some/model' };
    const models = await engineNamed(name).resolveModels(choice, standIn(name, 'echo broken; exit 1'));
    expect(models).toMatchObject({ planning: null, executor: 'some/model' });
    expect(models.warnings).toEqual([...warning('could not list'), ...warning('could not list')]);
  });
});
