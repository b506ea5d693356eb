import { loadSetup } from '../../config/setup.ts';
import { listEngines, loadSkill } from '../../features/setup/inventory.ts';
import { plainText } from '../../formats/text.ts';
import { gist } from '../../formats/wording.ts';
import { searchExtensions } from '../../run/briefing/extensions.ts';
import { say, sayJson, table } from '../terminal/say.ts';
import type { Handler, Invoked } from './define.ts';
import { sessionOf } from './session.ts';

export const enginesCommand: Handler = async (invoked) => {
  const engines = await listEngines(loadSetup(sessionOf(invoked)));
  const rows = engines.map(({ name, installed, selected, version, path, install, note }) =>
    installed
      ? [name, version ?? 'installed', `${path}${selected ? ' (in use)' : ''}\n${note ?? ''}`.trim()]
      : [name, 'not installed', `${install ?? ''}\n${note ?? ''}`.trim()],
  );
  if (invoked.flags.json) sayJson({ engines });
  else say('result', table(rows));
};

export const showSkillCommand: Handler = (invoked) => {
  const skill = loadSkill(invoked.args[0] ?? '', loadSetup(sessionOf(invoked)));
  if (invoked.flags.json) sayJson(skill);
  else {
    // A skill names its other files from its own folder.
    say('note', `From ${skill.path}:`);
    say('result', plainText(skill.text).trimEnd());
  }
};

export const skillsCommand: Handler = (invoked) => listExtensions('skill', invoked);
export const agentsCommand: Handler = (invoked) => listExtensions('agent', invoked);

function listExtensions(kind: 'skill' | 'agent', invoked: Invoked): void {
  const { found, searched } = searchExtensions(kind, loadSetup(sessionOf(invoked)));
  if (invoked.flags.verbose) say('note', `Searched: ${searched.join(', ')}`);
  const rows = found.map(({ name, description, path }) => [name, `${gist(description, 200)}\n${path}`.trim()]);
  if (invoked.flags.json) sayJson({ [`${kind}s`]: found, searched });
  else say('result', table(rows) || `No ${kind}s in ${searched.join(', ')}.`);
}
