import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { locate } from '../../engines/query.ts';
import { inspectInstallation } from '../../engines/version.ts';
import { UserError } from '../../errors.ts';
import { didYouMean } from '../../formats/nearest.ts';
import { knownEngines, mainEngine } from '../../run/agents/engines.ts';
import type { Extension } from '../../run/briefing/extension.ts';
import { searchExtensions } from '../../run/briefing/extensions.ts';

export function listEngines(setup: Setup) {
  const { root, env } = setup;
  return Promise.all(
    knownEngines(setup).map(async (engine) => {
      const path = locate(engine.program, { cwd: root, env });
      const { version, broken, tooOld } = await inspectInstallation(engine, { cwd: root, env });
      const problem = broken ?? tooOld;
      const { name, install, note } = engine;
      return {
        name,
        installed: path !== null,
        selected: name === mainEngine(setup).name,
        version,
        path,
        install,
        problem: problem && setup.redact(`${problem.message}\n${problem.fix}`),
        note: note && setup.redact(note),
      };
    }),
  );
}

/** One skill, with the whole text of its file. */
export function loadSkill(name: string, setup: Setup): Extension & { text: string } {
  const { found } = searchExtensions('skill', setup);
  const skill = found.find((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  if (skill) return { ...skill, text: setup.redact(readFileSync(resolve(setup.root, skill.path), 'utf8')) };
  const names = found.map((each) => each.name);
  throw new UserError(`There is no skill named "${name}".`, didYouMean(name, names) ?? 'vralphy skills lists them.');
}
