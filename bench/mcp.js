import { join } from 'node:path';
import { longRun } from './report.js';
import { CLI, median, ms, row, write } from './rig.js';

const ROUNDS = 7;

// The SDK's client, in a process of its own since the rig does not wait for promises.
const CLIENT = `
import { connect } from '${new URL('../test/support/mcp-client.js', import.meta.url).href}';
const [cli, calls] = process.argv.slice(2);
const timed = async (work) => {
  const startedAt = performance.now();
  return [await work(), performance.now() - startedAt];
};
const [{ client, call, json }, start] = await timed(() => connect({ cli, cwd: process.cwd(), env: process.env }));
const measured = [{ what: 'start and handshake', times: [start] }];
for (const [name, input, rounds = ${ROUNDS}] of JSON.parse(calls)) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const [{ text, isError }, took] = await timed(() => call(name, input));
    if (isError) throw new Error(name + ': ' + text);
    if (times.push(took) === rounds) measured.push({ what: '\`' + name + '\`', times, chars: text.length });
  }
  if (name === 'start_plan' || name === 'stop') {
    for (let page = {}; !page.isOver; ) page = await json('events', { after: page.next, waitSeconds: 5 });
  }
}
await client.close();
console.log(JSON.stringify(measured));
`;

/** Each tool from the call to its result, with pages taken from the far end. */
export default function* mcp() {
  const { repo, run, events } = longRun();
  const plan = `${repo.git('show', 'HEAD:IMPLEMENTATION_PLAN.md')}- [ ] T1001 job-1001-takes-60s.\n- [ ] T1002 Later\n`;
  write(repo.root, { 'IMPLEMENTATION_PLAN.md': plan, '../client.mjs': CLIENT });
  const calls = [
    ['status', {}],
    ['tasks', { offset: 900 }],
    ['task', { id: 'T1000' }],
    ['specs', { offset: 900 }],
    ['report', {}],
    ['events', { after: events - 100 }],
    ['logs', { task: 'T1000' }],
    ['start_build', {}, 1],
    ['steer', { text: 'Use the logger' }],
    ['pause', {}],
    ['resume', {}],
    ['stop', { now: true }, 1],
    ['answer', { id: 'T1002', text: 'Yes' }],
    ['start_plan', { passes: 1 }, 1],
  ];
  const { stdout } = repo.time(process.execPath, [join(repo.root, '../client.mjs'), CLI, JSON.stringify(calls)]);
  for (const { what, times, chars } of JSON.parse(stdout)) {
    const size = chars === undefined ? '' : `, ${chars.toLocaleString('en')} characters`;
    const took = median(times);
    yield row(`MCP ${what} after a run of ${run}, against one second`, ms(took) + size, took / 1000, 1);
  }
}
