import { join, relative } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import type { Setup } from '../../config/setup.ts';
import { mainEngine } from '../../run/agents/engines.ts';
import { shippedTemplate } from '../../run/briefing/prompts.ts';
import { setupCommands } from '../../workspace/set-up/commands.ts';

const KEYS: Record<string, string[]> = {
  claude: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  codex: ['CODEX_API_KEY'],
  opencode: ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'],
};

/** Maps the workflow's path to a function that composes it. GitHub reads workflows only at the repository's top. */
export function githubWorkflow(setup: Setup): Record<string, () => string> {
  const { root, repository } = setup;
  const name = `vralphy-${repository?.prefix ?? ''}`.replace(/\W+/g, '-').replace(/-$/, '');
  const file = join(repository?.top ?? root, '.github', 'workflows', `${name}.yml`);
  return { [relative(root, file)]: () => compose(setup, name) };
}

function compose(setup: Setup, name: string): string {
  const engine = mainEngine(setup);
  const keys = KEYS[engine.name] ?? [];
  const values: Record<string, string[]> = {
    NAME: [name],
    FOLDER: [JSON.stringify(`./${setup.repository?.prefix ?? ''}`)],
    VERSION: [manifest.version],
    ENGINE: [engine.name],
    INSTALL_ENGINE: [engine.install ?? 'echo Install your engine in this step; exit 1'],
    SETUP: setupCommands(setup).map((command) => JSON.stringify(command)),
    KEY_NAMES: [keys.join(' or ')],
    KEY: keys,
  };
  // A line with a %NAME% is repeated for each of that name's values, and left out if it has none.
  return shippedTemplate('ci/github.yml').replace(/^.*?%([A-Z_]+)%.*\n/gm, (line, key: string) =>
    (values[key] ?? []).map((value) => line.replaceAll(`%${key}%`, () => value)).join(''),
  );
}
