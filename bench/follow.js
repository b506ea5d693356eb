import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, independentTasks, interleaved, repository, row, write } from './rig.js';

const ROUNDS = 3;
const NEW_EVENTS = 10;

// It stands in for a live run: once the follower has caught up, it adds events one at a time and waits for each.
const RUN = `
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const [cli, folder, past] = process.argv.slice(2);
const [first, ...rest] = readFileSync(past, 'utf8').trim().split('\\n').map(JSON.parse);
first.header.process = { pid: process.pid, started: 'unknown' };
let seq = 0;
const line = (entry) => JSON.stringify({ ...entry, seq: ++seq }) + '\\n';
writeFileSync(folder + '/pulse', '');
writeFileSync(folder + '/journal.jsonl', [first, ...rest].map(line).join(''));
const follower = spawn(process.execPath, [cli, 'events', '--json', '-f'], { stdio: ['ignore', 'pipe', 'inherit'] });
const cpuMs = () => Number(readFileSync('/proc/' + follower.pid + '/schedstat', 'utf8').split(' ')[0]) / 1e6;
const times = [];
for await (const text of createInterface({ input: follower.stdout })) {
  if (JSON.parse(text).seq < seq) continue;
  if (times.push(cpuMs()) > ${NEW_EVENTS}) follower.kill();
  else appendFileSync(folder + '/journal.jsonl', line(rest.at(-1)));
}
console.log((times.at(-1) - times[0]) / ${NEW_EVENTS});
`;

/** The processor time that a follower spends on one new event, early and late in a run. It reads Linux's /proc. */
export default function* follow() {
  if (process.platform !== 'linux') return;
  const repo = repository({ tasks: independentTasks(1) });
  const [first, ...events] = repo.vralphy('build --json').stdout.trim().split('\n').slice(0, -1);
  const { folder } = JSON.parse(repo.vralphy('status --json').stdout).run;
  write(folder, { 'run.mjs': RUN });
  const after = (tasks) => () => {
    const past = join(folder, 'past');
    writeFileSync(past, [first, ...Array(tasks).fill(events).flat()].join('\n'));
    return Number(repo.time(process.execPath, [join(folder, 'run.mjs'), CLI, folder, past]).stdout);
  };
  const [early, late] = interleaved(ROUNDS, [after(10), after(1000)]);
  const what = 'Processor time of `events -f` for a new event, after 1,000 tasks against 10';
  yield row(what, `${late.toFixed(2)} ms / ${early.toFixed(2)} ms`, late / early, 1.5);
}
