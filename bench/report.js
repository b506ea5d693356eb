import { grownProject } from './grown.js';
import { interleaved, ms, row } from './rig.js';

const ROUNDS = 7;

export default function* report() {
  const { repo, events } = grownProject({ tasks: 1100, done: 1000, inLastRun: 1000, runs: 1, files: 100 });
  const commands = ['status', 'report'];
  const medians = interleaved(
    ROUNDS,
    commands.map((command) => () => repo.vralphy(command).ms),
  );
  const run = `1,000 tasks and ${events.toLocaleString('en')} events`;
  for (const [at, took] of medians.entries())
    yield row(`\`${commands[at]}\` on a run of ${run}, against one second`, ms(took), took / 1000, 1);
}
