import { loadSetup } from '../../../config/setup.ts';
import { listEngines, loadSkill } from '../../../features/setup/engines-and-skills.ts';
import { plainText } from '../../../formats/text.ts';
import { gist } from '../../../formats/wording.ts';
import { searchExtensions } from '../../../run/briefing/extensions.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import type { CommandContext, Handler } from '../context.ts';
import { sessionOf } from './session.ts';

export const enginesCommand: Handler = async (context) => {
  const engines = await listEngines(loadSetup(sessionOf(context)));
  const rows = engines.map(({ name, installed, selected, version, path, install, note, problem }) =>
    installed
      ? [
          name,
          version ?? (problem ? 'broken' : 'installed'),
          `${path}${selected ? ' (in use)' : ''}\n${problem ?? note ?? ''}`.trim(),
        ]
      : [name, 'not installed', `${install ?? ''}\n${note ?? ''}`.trim()],
  );
  if (context.flags.json) sayJson({ engines });
  else say('result', table(rows));
};

export const showSkillCommand: Handler = (context) => {
  const skill = loadSkill(context.args[0] ?? '', loadSetup(sessionOf(context)));
  if (context.flags.json) sayJson(skill);
  else {
    // A skill names its other files from its own folder.
    say('note', `From ${skill.path}:`);
    say('result', plainText(skill.text).trimEnd());
  }
};

export const skillsCommand: Handler = (context) => listExtensions('skill', context);
export const agentsCommand: Handler = (context) => listExtensions('agent', context);

function listExtensions(kind: 'skill' | 'agent', context: CommandContext): void {
  const { found, searched } = searchExtensions(kind, loadSetup(sessionOf(context)));
  if (context.flags.verbose) say('note', `Searched: ${searched.join(', ')}`);
  const rows = found.map(({ name, description, path }) => [name, `${gist(description, 200)}\n${path}`.trim()]);
  if (context.flags.json) sayJson({ [`${kind}s`]: found, searched });
  else say('result', table(rows) || `No ${kind}s in ${searched.join(', ')}.`);
}
