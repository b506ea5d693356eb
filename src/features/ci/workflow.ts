import { join, relative } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { mainEngine } from '../../run/agents/engines.ts';
import { shippedTemplate } from '../../run/briefing/prompts.ts';
import { setupCommands } from '../../workspace/set-up/commands.ts';
import { SOURCE_FORMS, workflowSource } from './source.ts';

const KEYS: Record<string, string[]> = {
  claude: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  codex: ['CODEX_API_KEY'],
  opencode: ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'],
  cursor: ['CURSOR_API_KEY'],
};
/** For an engine whose key has no known name. GitHub refuses an empty `env:`. */
const OTHER_KEY = 'ENGINE_API_KEY';

/** Maps the workflow's path to a function that composes it. GitHub reads workflows only at the repository's top. */
export function githubWorkflow(setup: Setup, chosenSource?: string): Record<string, () => string> {
  const { root, repository } = setup;
  const name = `vralphy-${repository?.prefix ?? ''}`.replace(/\W+/g, '-').replace(/-$/, '');
  const file = join(repository?.top ?? root, '.github', 'workflows', `${name}.yml`);
  const [path, source] = [relative(root, file), workflowSource(chosenSource)];
  const write = () => {
    const unknown = `${path} cannot run until you set VRALPHY_SOURCE in it to ${SOURCE_FORMS}.`;
    if (source === null) setup.view.say('warning', unknown);
    return compose(setup, name, source ?? '');
  };
  return { [path]: write };
}

function compose(setup: Setup, name: string, source: string): string {
  const engine = mainEngine(setup);
  const keys = KEYS[engine.name] ?? [OTHER_KEY];
  const values: Record<string, string[]> = {
    NAME: [name],
    FOLDER: [JSON.stringify(`./${setup.repository?.prefix ?? ''}`)],
    SOURCE: [JSON.stringify(source)],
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
