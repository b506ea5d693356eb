import { expect, test } from 'vitest';
import { customEngine, engineForCommand } from '../../src/engines/custom/custom.ts';
import { loginOf } from '../../src/engines/login.ts';
import { ENGINES } from '../../src/engines/registry.ts';
import { scratch } from '../support/scratch.js';

const [claude, codex, opencode] = ['claude', 'codex', 'opencode'].map((name) => ENGINES.find((e) => e.name === name));
const claudeSettings = (settings) => ({ files: { '.claude/settings.json': JSON.stringify(settings) } });
const copilotLogin = { '.local/share/opencode/auth.json': '{"github-copilot":{}}' };
const twoProviders = '[model_providers.a]\nenv_key = "GITHUB_TOKEN"\n[model_providers.b]\nname = "Azure"\n';

test.each([
  ['Claude Code', claude, { env: { AWS_PROFILE: 'work', CLAUDE_CODE_USE_VERTEX: '0' } }, []],
  ['Claude Code on Bedrock', claude, { env: { CLAUDE_CODE_USE_BEDROCK: '1' } }, ['aws']],
  ['Claude Code on Vertex', claude, claudeSettings({ env: { CLAUDE_CODE_USE_VERTEX: '1' } }), ['google']],
  ['Claude Code with a helper', claude, claudeSettings({ apiKeyHelper: 'pass show anthropic' }), ['gpg']],
  ['Codex', codex, { files: { '.codex/config.toml': twoProviders } }, []],
  ['Codex on GitHub', codex, { files: { '.codex/config.toml': `model_provider = "a"\n${twoProviders}` } }, ['github']],
  ['OpenCode on OpenAI', opencode, { model: 'openai/gpt', files: copilotLogin }, []],
  ['OpenCode on Bedrock', opencode, { model: 'amazon-bedrock/claude' }, ['aws']],
  ['OpenCode with only a Copilot login', opencode, { files: copilotLogin }, ['github']],
  ['a command that names a model', engineForCommand(['opencode', 'run', '-m', 'google-vertex/a']), {}, ['google']],
  ["Copilot's CLI", customEngine({ name: 'mine', template: 'copilot -p {prompt}' }), {}, ['github', 'engines']],
])('%s keeps only what it logs in with', (_, engine, { env, files = {}, model = null }, services) => {
  const call = {
    cwd: scratch(),
    env: { HOME: scratch(files), ...env },
    models: { planning: model, executor: null, effort: null },
    access: { kind: 'read' },
    remaining: { usd: null, tokens: null },
  };
  expect(loginOf(engine, call).services).toEqual(['models', ...services]);
});
