import { independentTasks, interleaved, ms, repository, row, titleOf, write } from './rig.js';

const BATCH = 10;
const ROUNDS = 7;

/** The time that one more task adds to a run, less that of the engine and the check by themselves. */
export default function* overhead() {
  for (const [files, flags] of [
    [100, ''],
    [100, ' --sandbox off'],
    [20_000, ''],
  ]) {
    const repo = repository({ tasks: independentTasks((BATCH + 2) * ROUNDS), files });
    const bare = repository({ tasks: independentTasks((BATCH + 2) * ROUNDS), files });
    write(bare.root, { '../brief': titleOf({ id: 0 }) });
    const loop = (body) =>
      bare.time('sh', ['-ec', `for n in ${'x '.repeat(BATCH)}; do ${body}; done`], { env: engineEnv }).ms / BATCH;
    const engineEnv = { VRALPHY_RUN_ID: 'bare', VRALPHY_TASK_ID: 'T1', VRALPHY_PLAN_FILE: 'IMPLEMENTATION_PLAN.md' };
    const [one, many, theirs, commit] = interleaved(ROUNDS, [
      () => repo.vralphy(`build 1${flags}`).ms,
      () => repo.vralphy(`build ${BATCH + 1}${flags}`).ms,
      () => loop('claude < ../brief > /dev/null; sh -c true'),
      () => loop('echo x >> out.txt; git add -A; git commit -qm work'),
    ]);
    const own = (many - one) / BATCH - theirs;
    const what = `Own time for a task, ${files.toLocaleString('en')} files${flags && `, \`${flags.trim()}\``}, against 3 bare commits + 25 ms`;
    yield row(what, `${ms(own)} / (3 × ${ms(commit)} + 25 ms)`, own / (3 * commit + 25), 1);
  }
}
