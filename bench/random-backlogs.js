import { repository, row, seconds } from './rig.js';
import { randomBacklog, simulate } from './schedule.js';

const CASES = [
  { count: 20, workers: 2, checkSeconds: 0 },
  { count: 60, workers: 4, checkSeconds: 0 },
  { count: 200, workers: 8, checkSeconds: 0 },
  { count: 20, workers: 3, checkSeconds: 1 },
  { count: 100, workers: 8, checkSeconds: 1 },
];

export default function* randomBacklogs() {
  for (const [index, { count, workers, checkSeconds }] of CASES.entries()) {
    const tasks = randomBacklog(count, Number(process.env.BENCH_SEED ?? 1) * 1_000_003 + index * 7919);
    const repo = repository({ tasks, check: checkSeconds ? `sleep ${checkSeconds}` : 'true' });
    const { ms } = repo.vralphy(`build --parallel ${workers}`);
    const ideal = simulate(tasks, workers, checkSeconds);
    const what = `${count} random tasks, ${workers} workers${checkSeconds ? `, a ${checkSeconds} s check` : ''}, against a simulation`;
    yield row(
      what,
      `${seconds(ms)} in ${repo.calls()} calls / ${seconds(ideal)}`,
      ms / ideal,
      checkSeconds ? 1.25 : 1.1,
    );
  }
}
