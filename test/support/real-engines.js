import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '../../src/system/which.ts';
import { claudeProtocol } from './mock-anthropic.js';
import { startMockModel } from './mock-model.js';
import { codexProtocol, opencodeProtocol } from './mock-openai.js';
import { writeFiles } from './scratch.js';

const CLIS = fileURLToPath(new URL('../real-engines/clis', import.meta.url));
const SYSTEM_PATH = ['/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const KEY = 'dummy-key';

const TRAITS = {
  reasoning: true,
  tool_call: true,
  cost: { input: 2, output: 10 },
  limit: { context: 1e6, output: 1e5 },
};
const listed = (id) => [id, { id, name: id, release_date: '2026-09-22', ...TRAITS }];
/** OpenCode spends much of each start on its own thousands of models. Without OPENCODE_MODELS_PATH it has those. */
const SHORT_CATALOGUE = {
  openai: {
    id: 'openai',
    name: 'OpenAI',
    env: ['OPENAI_API_KEY'],
    npm: '@ai-sdk/openai',
    models: Object.fromEntries(['gpt-6-astra', 'gpt-6-sol', 'gpt-6-luna'].map(listed)),
  },
};

// Each engine's settings point it at the mock, turn off what it would fetch, and answer its first-run questions.
const SETUPS = {
  claude: {
    protocol: claudeProtocol,
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
    files: (_url, repo) => ({
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY], rejected: [] },
        projects: { [repo]: { hasTrustDialogAccepted: true } },
      }),
    }),
  },
  codex: {
    protocol: codexProtocol,
    env: () => ({ MOCK_KEY: KEY }),
    files: (url, repo) => ({
      '.codex/config.toml': [
        'model_provider = "mock"',
        'check_for_update_on_startup = false',
        'analytics.enabled = false',
        'features.plugins = false',
        `model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY" }`,
        `projects.${JSON.stringify(repo)}.trust_level = "trusted"`,
        '',
      ].join('\n'),
    }),
  },
  opencode: {
    protocol: opencodeProtocol,
    env: (_url, home) => ({
      OPENAI_API_KEY: KEY,
      OPENCODE_MODELS_PATH: join(home, '.catalogue.json'),
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      // Its runtime's optimizing compilers cost more than they give back in a few seconds.
      BUN_JSC_useFTLJIT: '0',
      BUN_JSC_thresholdForOptimizeAfterWarmUp: '20000',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: (url) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        enabled_providers: ['openai'],
        provider: { openai: { options: { baseURL: `${url}/v1` } } },
      }),
      '.config/opencode/node_modules/.keep': '',
      '.config/opencode/package-lock.json': '{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}',
      '.catalogue.json': JSON.stringify(SHORT_CATALOGUE),
    }),
  },
};

export const ENGINE_NAMES = Object.keys(SETUPS);

/**
 * Sets up a pinned, real engine in `home`, talking to a model that follows `script` (see mock-model.js).
 * Relative paths in the script are under `repo`, or under the worktree of a build. `env` is a complete environment
 * with that engine on its PATH. The `oldest` supported versions are installed apart, as their programs have the same names.
 */
export async function startEngine(name, { home, repo, script, oldest = false }) {
  const setup = SETUPS[name];
  const bin = linkPrograms(name, home, oldest ? join(CLIS, 'oldest') : CLIS);
  const { url, requests, close } = await startMockModel(setup.protocol, script, repo);
  writeFiles(home, setup.files(url, repo));
  // Codex will not set itself up in a home that lies under the temporary folder.
  const temporary = join(home, '.tmp');
  mkdirSync(temporary, { recursive: true });
  const env = {
    HOME: home,
    TMPDIR: temporary,
    PATH: [bin, ...SYSTEM_PATH].join(delimiter),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    npm_config_offline: 'true',
    ...setup.env(url, home),
  };
  return { env, url, requests, close };
}

/** Node's own folder stays off the PATH, since the machine's own engines may be installed beside it. */
function linkPrograms(name, home, clis) {
  const engine = join(clis, 'node_modules/.bin', name);
  if (!existsSync(engine))
    execFileSync('npm', [clis === CLIS ? 'ci' : 'install', '--no-audit', '--no-fund'], { cwd: clis, stdio: 'inherit' });
  const tools = ['npm', 'npx', 'git', 'rg'].map((tool) => [tool, findProgram(tool, process.env)]);
  const bin = join(home, '.engine-bin');
  mkdirSync(bin, { recursive: true });
  for (const [program, target] of [[name, engine], ['node', process.execPath], ...tools]) {
    rmSync(join(bin, program), { force: true });
    if (target) symlinkSync(target, join(bin, program));
  }
  return bin;
}
