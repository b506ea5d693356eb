// Lists the projects with their answers, and makes copies of them in which chosen faults are fixed.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));

/** Each project: `{ name, set, folder, faulty, sound }`, and what its answers.js exports. */
export function listProjects() {
  const found = ['scored', 'tuning'].flatMap((set) => readdirSync(join(HERE, set)).map((name) => ({ set, name })));
  return Promise.all(
    found.map(async ({ set, name }) => {
      const folder = join(HERE, set, name);
      const answers = await import(pathToFileURL(join(folder, 'answers.js')).href);
      const ids = Object.keys(answers.probes);
      const faulty = ids.filter((id) => id in answers.faults);
      return { ...answers, name, set, folder, faulty, sound: ids.filter((id) => !faulty.includes(id)) };
    }),
  );
}

/** Copies the project alone, with no answers, and fixes the faults of the criteria in `fixed`. */
export function copyProject(project, target, fixed = []) {
  cpSync(join(project.folder, 'project'), target, { recursive: true });
  for (const id of fixed) {
    const { file, from, to } = project.faults[id].fix;
    const pieces = readFileSync(join(target, file), 'utf8').split(from);
    if (pieces.length !== 2) throw new Error(`The fix for ${project.name} ${id} must match ${file} exactly once.`);
    writeFileSync(join(target, file), pieces.join(to));
  }
}
