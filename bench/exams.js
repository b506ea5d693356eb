// Runs the exams that a model wrote for the projects in exam-projects/, and scores them against the labels.
// For some projects only: npm run bench -- 'exams=cents|todo'
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { copyProject, listProjects } from './exam-projects/projects.js';
import { repository } from './rig.js';

/** The status of each criterion, with the faults of the criteria in `fixed` removed. */
function statusesOf(project, fixed) {
  const repo = repository({ files: 0, more: { '.gitkeep': '' } });
  copyProject(project, repo.root, fixed);
  cpSync(join(project.folder, 'exams'), join(repo.root, '.vralphy/exams'), { recursive: true });
  repo.git('add', '-A');
  repo.git('commit', '--quiet', '-m', 'the project');
  repo.vralphy('verify --no-ai', { mayFail: true });
  const { specs } = JSON.parse(repo.vralphy('report --json').stdout);
  return Object.fromEntries(specs.flatMap(({ criteria }) => criteria.map(({ id, status }) => [id, status])));
}

export default async function* exams(only) {
  const isChosen = ({ name, set }) => (only ? new RegExp(only).test(name) : set === 'scored');
  const projects = (await listProjects()).filter((one) => isChosen(one) && existsSync(join(one.folder, 'exams')));
  const total = { faulty: 0, found: 0, sound: 0, failed: 0, proven: 0, provenOnceFixed: 0 };
  for (const project of projects) {
    const { name, faulty, sound } = project;
    const [asBuilt, fixed] = [statusesOf(project, []), statusesOf(project, faulty)];
    const missed = faulty.filter((id) => asBuilt[id] !== 'failing');
    const failed = sound.filter((id) => asBuilt[id] === 'failing');
    const unprovenOnceFixed = Object.keys(fixed).filter((id) => fixed[id] !== 'proven');
    for (const id of new Set([...missed, ...failed, ...unprovenOnceFixed])) {
      const what = `${name} ${id}, which is ${faulty.includes(id) ? 'faulty' : 'sound'}`;
      yield { what, measured: `WRONG: ${asBuilt[id]}, and ${fixed[id]} with every fault fixed` };
    }
    total.faulty += faulty.length;
    total.found += faulty.length - missed.length;
    total.sound += sound.length;
    total.failed += failed.length;
    total.proven += sound.filter((id) => asBuilt[id] === 'proven').length;
    total.provenOnceFixed += Object.values(fixed).filter((status) => status === 'proven').length;
  }
  const { faulty, found, sound, failed, proven, provenOnceFixed } = total;
  const share = (count, of) => `${count} of ${of} (${Math.round((100 * count) / of)}%)`;
  const what = `Quiet faults that the exam finds, in ${projects.length} projects`;
  yield { what, measured: share(found, faulty), floor: '90%', isMet: found >= 0.9 * faulty };
  yield {
    what: 'Sound criteria that it fails, before any dispute',
    measured: share(failed, sound),
    floor: '5%',
    isMet: failed <= 0.05 * sound,
  };
  yield { what: 'Sound criteria that it proves', measured: share(proven, sound) };
  yield { what: 'Criteria that it proves once every fault is fixed', measured: share(provenOnceFixed, faulty + sound) };
  yield callsForASoundSpec(5);
}

function callsForASoundSpec(count) {
  const ids = Array.from({ length: count }, (_, at) => at + 1);
  const lines = (lineFor) => `${ids.map(lineFor).join('\n')}\n`;
  const repo = repository({
    tasks: [],
    more: {
      'specs/out.md': lines((id) => `- AC${id}: out-${id}.txt says "done".`),
      'IMPLEMENTATION_PLAN.md': lines((id) => `- [ ] T${id} job-${id}-takes-0s.\n  - spec: specs/out.md#AC${id}`),
    },
  });
  const BENCH_EXAM = lines((id) => `- AC${id}: \`grep done out-${id}.txt\``);
  repo.vralphy('build', { env: { BENCH_EXAM } });
  const proven = JSON.parse(repo.vralphy('report --json').stdout).specs[0].criteria.filter(
    ({ status }) => status === 'proven',
  );
  const measured = `${repo.calls()}, with ${proven.length} criteria proven`;
  return {
    what: `Engine calls for a sound spec of ${count} tasks`,
    measured,
    floor: `${count + 1}`,
    isMet: repo.calls() === count + 1 && proven.length === count,
  };
}
