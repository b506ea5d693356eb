// Preloaded into the CLI, which it kills at the step that KILL_AT numbers, counting from 1.
// A step is a line appended to the journal or, with KILL_STEPS=git, the end of a git command that writes.
// With KILL_PER_TASK, the count begins anew with each task. The start and each task are counted only in the first run
// that reaches them, so one project takes a kill in each, and the run that recovers from one meets the next.
// With KILL_ALL, the watchdog and every other child die first, as in a power cut.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { KILL_AT, KILL_STEPS, KILL_ALL, KILL_PER_TASK, FAKE_ENGINE_DIR } = process.env;
const WRITING = new Set(
  'commit update-index update-ref symbolic-ref reset read-tree checkout merge cherry-pick'.split(' '),
);
const children = new Set();
let steps = 0;
let stretch;

function enter(name) {
  if (!KILL_PER_TASK || name === stretch) return;
  stretch = name;
  const mark = `${FAKE_ENGINE_DIR}/reached-${name}`;
  steps = fs.existsSync(mark) ? Number.POSITIVE_INFINITY : 0;
  fs.writeFileSync(mark, '');
}
enter('start');

function step() {
  if (++steps !== Number(KILL_AT)) return;
  for (const child of KILL_ALL ? children : []) child.kill('SIGKILL');
  process.kill(process.pid, 'SIGKILL');
}

const { appendFileSync } = fs;
fs.appendFileSync = (file, line, ...rest) => {
  appendFileSync(file, line, ...rest);
  if (line.includes('"type":"attempt-started"')) enter(JSON.parse(line).task.id);
  if (KILL_STEPS === 'journal' && String(file).endsWith('journal.jsonl')) step();
};

const { spawn } = childProcess;
childProcess.spawn = (file, args, options) => {
  const child = spawn(file, args, options);
  children.add(child);
  if (KILL_STEPS === 'git' && args.some((arg) => WRITING.has(arg))) child.once('exit', step);
  return child;
};

// The CLI imports these functions by name, as ES modules do.
syncBuiltinESMExports();

// Engines and checks may be Node programs too.
delete process.env.NODE_OPTIONS;
