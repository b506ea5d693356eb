import { independentTasks, interleaved, ratioRow, repository } from './rig.js';

export default function* startUp() {
  const repo = repository({ tasks: independentTasks(200), more: { 'empty.js': '' } });
  repo.vralphy('build 10');
  const [empty, help, status] = interleaved(31, [
    () => repo.time(process.execPath, ['empty.js']).ms,
    () => repo.vralphy('--help').ms,
    () => repo.vralphy('status').ms,
  ]);
  yield ratioRow('`--help`, against an empty Node script', help, empty, 3);
  yield ratioRow('`status` with 200 tasks, against an empty Node script', status, empty, 6);
}
