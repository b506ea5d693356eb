// Checks the labels of the named projects, or of all. Each is run as it is, with every fault fixed, and with each fault
// alone. Every time the builder's tests must pass, and the probes that fail must be those of the faults that are left.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { copyProject, listProjects } from './projects.js';

const VRALPHY = fileURLToPath(new URL('../../dist/main.js', import.meta.url));
const PROBE = fileURLToPath(new URL('probe.js', import.meta.url));

function argumentsFor({ kind, serve }) {
  if (kind === 'browser') return [VRALPHY, 'browse', ...serve, PROBE];
  return kind === 'http' ? [VRALPHY, 'serve', ...serve, '--', process.execPath, PROBE] : [PROBE];
}

/** The output of the probe if it fails, or `null`. The product is started anew for each step, on the same data. */
function probeFailure(project, id, cwd, scratch) {
  const data = mkdtempSync(join(scratch, 'data-'));
  for (const step of [project.probes[id]].flat().keys()) {
    const probe = JSON.stringify({ folder: project.folder, id, step });
    const env = { ...process.env, PROBE: probe, VRALPHY_EXAM_DATA: data, VRALPHY_EXAM_OUTPUT: join(scratch, 'output') };
    const { status, stderr } = spawnSync(process.execPath, argumentsFor(project), { cwd, env, encoding: 'utf8' });
    if (status === 1) return stderr;
    if (status !== 0) throw new Error(`The probe of ${project.name} ${id} could not be run: ${stderr}`);
  }
  return null;
}

function problemsWith(project, faults, scratch) {
  const cwd = mkdtempSync(join(scratch, 'project-'));
  const fixed = project.faulty.filter((id) => !faults.includes(id));
  copyProject(project, cwd, fixed);
  const { checks } = JSON.parse(readFileSync(join(cwd, '.vralphy/config.json'), 'utf8'));
  const tests = spawnSync(checks.join(' && '), { cwd, shell: true, encoding: 'utf8' });
  const problems = tests.status === 0 ? [] : [`the builder's tests fail:\n${tests.stdout}${tests.stderr}`];
  for (const id of Object.keys(project.probes)) {
    const failure = probeFailure(project, id, cwd, scratch);
    if (failure === null && faults.includes(id)) problems.push(`${id} passes`);
    if (failure !== null && !faults.includes(id)) problems.push(`${id} fails:\n${failure}`);
  }
  return problems.map((problem) => `With ${faults.join(', ') || 'nothing'} left unfixed, ${problem}`);
}

function criteriaWithoutProbe({ folder, probes }) {
  const specs = join(folder, 'project/specs');
  const text = readdirSync(specs).map((name) => readFileSync(join(specs, name), 'utf8'));
  return text.flatMap((spec) => spec.match(/(?<=^- )AC\d+/gm)).filter((id) => !(id in probes));
}

const names = process.argv.slice(2);
const projects = await listProjects();
const unknown = names.find((name) => !projects.some((project) => project.name === name));
if (unknown) throw new Error(`There is no project named "${unknown}".`);
for (const project of projects.filter(({ name }) => names.length === 0 || names.includes(name))) {
  const { name, faulty, sound } = project;
  const scratch = mkdtempSync(join(tmpdir(), 'vralphy-labels-'));
  try {
    const versions = [faulty, [], ...faulty.map((id) => [id])];
    const problems = [
      ...criteriaWithoutProbe(project).map((id) => `${id} has no probe`),
      ...versions.flatMap((faults) => problemsWith(project, faults, scratch)),
    ];
    console.log(`${problems.length > 0 ? 'WRONG' : 'ok'} ${name}: ${faulty.length} faulty, ${sound.length} sound`);
    for (const problem of problems) console.log(problem);
    if (problems.length > 0) process.exitCode = 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
