import { independentTasks, interleaved, ms, repository, row } from './rig.js';

export default function* startUp() {
  const repo = repository({ tasks: independentTasks(200), more: { 'empty.js': '' } });
  repo.vralphy('build 10');
  const [empty, help, status] = interleaved(31, [
    () => repo.time(process.execPath, ['empty.js']).ms,
    () => repo.vralphy('--help').ms,
    () => repo.vralphy('status').ms,
  ]);
  yield row('`--help`, against an empty Node script', `${ms(help)} / ${ms(empty)}`, help / empty, 1.8);
  yield row('`status` with 200 tasks, against the same', `${ms(status)} / ${ms(empty)}`, status / empty, 5);
}
