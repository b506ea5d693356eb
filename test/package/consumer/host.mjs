// A program that uses the library in the projects that it is given, and prints what it saw.
import { readdirSync, readFileSync } from 'node:fs';

const children = `/proc/self/task/${process.pid}/children`;
const ownEmit = Reflect.get(process, 'emit');
const ownCwd = Reflect.get(process, 'cwd');
const traces = () => ({
  listeners: process.eventNames().map((name) => [String(name), process.listenerCount(name)]),
  hasOwnEmit: process.emit === ownEmit,
  hasOwnCwd: process.cwd === ownCwd,
  env: { ...process.env },
  exitCode: process.exitCode ?? null,
  children: process.platform === 'linux' ? readFileSync(children, 'utf8') : '',
});
process.chdir = () => {
  throw new Error('The folder of the process was changed.');
};

const before = traces();
const { build, plan, registerEngine, run, UserError } = await import('vralphy');
const imported = traces();

const [first, second, third] = process.argv.slice(2);
registerEngine({ name: 'mine', template: `sh '${process.cwd()}/agent.sh' < {promptFile}` });
const engine = 'mine';
const told = ['planned', 'paused', 'resumed', 'stopping', 'landed', 'iterated', 'run-ended'];

async function follow(handle, react = {}) {
  const types = [];
  for await (const { type } of handle) {
    if (told.includes(type)) types.push(type);
    react[type]?.();
  }
  const { reason, exitCode } = await handle.result;
  return [...types, reason, exitCode].join(' ');
}

const planned = await follow(plan({ cwd: first, engine, passes: 1 }));
const [paused, stopped, interruption] = [
  build({ cwd: first, engine }),
  build({ cwd: second, engine }),
  new AbortController(),
];
paused.pause();
const together = await Promise.all([
  follow(paused, { paused: () => paused.resume() }),
  follow(stopped, { 'agent-started': () => stopped.stop() }),
  follow(build({ cwd: third, engine, signal: interruption.signal }), { 'agent-started': () => interruption.abort() }),
]);
registerEngine({ name: 'teller', template: 'env vralphy memory add {prompt}' });
registerEngine({ name: 'closer', template: 'env vralphy emit LOOP_COMPLETE' });
const looped = await follow(
  run({ cwd: first, engine: 'teller', target: '../RALPH.md', args: { who: 'library' }, maxIterations: 2 }),
);
const withHats = await follow(run({ cwd: first, engine: 'closer', hats: '../hats.yml', prompt: 'End.' }));
const refusal = await follow(build({ cwd: first, budgt: 1 })).catch((error) => error instanceof UserError && error.fix);
const leftovers = readdirSync(process.env.TMPDIR);

console.log(
  JSON.stringify({ before, imported, after: traces(), planned, together, looped, withHats, refusal, leftovers }),
);
