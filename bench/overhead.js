import { independentTasks, interleaved, ms, repository, titleOf, write } from './rig.js';

const BATCH = 10;
const ROUNDS = 7;
const FLOORS = [
  { files: 100, mostMs: 250 },
  { files: 20_000, mostMs: 1000 },
];
const ENGINE_ENV = { VRALPHY_RUN_ID: 'bare', VRALPHY_TASK_ID: 'T1', VRALPHY_PLAN_FILE: 'IMPLEMENTATION_PLAN.md' };
const ENGINE_AND_CHECK = `for n in ${'x '.repeat(BATCH)}; do claude < ../brief > /dev/null; sh -c true; done`;

/** The time that one more task adds to a run, less that of the engine and the check by themselves. */
export default function* overhead() {
  const tasks = independentTasks((BATCH + 2) * ROUNDS);
  const bare = repository({ tasks });
  write(bare.root, { '../brief': titleOf({ id: 0 }) });
  for (const { files, mostMs } of FLOORS) {
    const repo = repository({ tasks, files });
    const [one, many, withoutVralphy] = interleaved(ROUNDS, [
      () => repo.vralphy('build 1').ms,
      () => repo.vralphy(`build ${BATCH + 1}`).ms,
      () => bare.time('sh', ['-ec', ENGINE_AND_CHECK], { env: ENGINE_ENV }).ms,
    ]);
    const own = (many - one - withoutVralphy) / BATCH;
    const what = `Own time for a task, in ${files.toLocaleString('en')} files`;
    yield { what, measured: ms(own), floor: ms(mostMs), isMet: own < mostMs };
  }
}
