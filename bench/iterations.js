import { interleaved, ms, repository, row } from './rig.js';

const BATCH = 50;
const ROUNDS = 5;
const LIMIT_MS = 10;

const RALPH = '---\nagent: claude -p\n---\njob-0-takes-0s. This is iteration {{ ralph.iteration }}.\n';

/** The time that one more iteration adds to a run with no checks, less that of the engine by itself. */
export default function* iterations() {
  for (const [files, flags] of [
    [100, ' --sandbox off'],
    [20_000, ' --sandbox off'],
    [100, ''],
  ]) {
    const repo = repository({ files, more: { 'RALPH.md': RALPH } });
    const [one, many, theirs] = interleaved(ROUNDS, [
      () => repo.vralphy(`run . -n 1${flags}`).ms,
      () => repo.vralphy(`run . -n ${BATCH + 1}${flags}`).ms,
      () => repo.time('sh', ['-ec', `for n in ${'x '.repeat(BATCH)}; do claude < RALPH.md > /dev/null; done`]).ms,
    ]);
    const own = (many - one - theirs) / BATCH;
    const where = `${files.toLocaleString('en')} files${flags && `, \`${flags.trim()}\``}`;
    yield row(`Own time for an iteration, ${where}, against ${LIMIT_MS} ms`, ms(own), own / LIMIT_MS, 1);
  }
}
