// A scripted program that stands where `claude` would. `project.js` installs it, and describes what a script is given.
// It is CommonJS because that starts sooner, and it is started more than a thousand times.
const fs = require('node:fs');
const path = require('node:path');

const { FAKE_ENGINE_DIR: folder, VRALPHY_ROLE: role, VRALPHY_TASK_ID: task, VRALPHY_PLAN_FILE: planFile } = process.env;
const args = process.argv.slice(2);

const brief = fs.readFileSync(0, 'utf8');
const log = path.join(folder, 'calls.jsonl');
// Another worker may be in the middle of the last line.
const earlier = fs.existsSync(log) ? fs.readFileSync(log, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [];
fs.appendFileSync(log, `${JSON.stringify({ role, task, brief, args, pid: process.pid, at: Date.now() })}\n`);

const emit = (event) => fs.writeSync(1, `${JSON.stringify(event)}\n`);
const editPlan = (edit) => fs.writeFileSync(planFile, edit(fs.readFileSync(planFile, 'utf8')));
let hasResult = false;

const agent = {
  role,
  task,
  brief,
  args,
  planFile,
  fs,
  spawn: (...given) => require('node:child_process').spawn(...given),
  emit,
  editPlan,
  earlier,
  call: earlier.length + 1,
  attempt: earlier.filter((call) => call.role === role && call.task === task).length + 1,
  sh: (command) => require('node:child_process').execSync(command, { encoding: 'utf8', stdio: 'pipe' }),
  write(file, text = `${task}\n`) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  },
  tick: (id = task) => editPlan((plan) => plan.replace(new RegExp(`\\[ \\](?= ${id}\\b)`), '[x]')),
  note: (line, id = task) =>
    editPlan((plan) => plan.replace(new RegExp(`^.*\\] ${id}\\b.*$`, 'm'), (head) => `${head}\n  - ${line}`)),
  finish() {
    agent.write(`${task}.txt`);
    agent.tick();
  },
  result(text, fields = {}) {
    hasResult = true;
    const usage = { input_tokens: 900, output_tokens: 100 };
    emit({ type: 'result', subtype: 'success', is_error: false, result: text, total_cost_usd: 0.25, usage, ...fields });
  },
  fail(error, text, fields = {}) {
    const message = { model: '<synthetic>', content: [{ type: 'text', text }] };
    emit({ type: 'assistant', message, is_api_error_message: true, error, ...fields });
    agent.result(text, { is_error: true, terminal_reason: 'api_error', total_cost_usd: 0, ...fields });
    process.exitCode = 1;
  },
  signal: (name) => fs.writeFileSync(path.join(folder, `signal-${name}`), ''),
  async waitFor(name) {
    while (!fs.existsSync(path.join(folder, `signal-${name}`))) await new Promise((resolve) => setTimeout(resolve, 10));
  },
  hang() {
    agent.signal('hanging');
    return new Promise(() => setInterval(() => {}, 1000));
  },
};

const { script, data } = require(path.join(folder, 'script.cjs'));
void Promise.resolve(script(agent, data)).then((text) => {
  if (!hasResult && text !== null) agent.result(text ?? 'Done.');
});
