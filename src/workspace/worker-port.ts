import { hash } from 'node:crypto';
import { MOST_WORKERS } from '../config/workers.ts';
import { isFree } from '../system/loopback.ts';

/** Above the ports that projects choose, and below those that systems hand out to connections. */
const [LOWEST, COUNT] = [20_000, 12_000];
/** A project may use a few ports upwards from its PORT. */
const SPACING = 10;

/** A free port that no other worker of the project is given, and that a worker usually gets again in the next run. */
export async function portOfWorker(project: string, worker: number): Promise<number | undefined> {
  const first = Number.parseInt(hash('sha1', project).slice(0, 6), 16);
  for (let round = 0; round < COUNT / SPACING / MOST_WORKERS - 1; round++) {
    const port = LOWEST + (((first + round * MOST_WORKERS + worker) * SPACING) % COUNT);
    if (await isFree(port)) return port;
  }
  return undefined;
}
