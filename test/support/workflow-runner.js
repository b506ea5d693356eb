// Plays GitHub's part for one workflow: its jobs' real `run:` steps, each job in a fresh clone, with stand-ins for the actions.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';

/** The expressions that these workflows use read the same in JavaScript. */
function evaluate(expression, context) {
  const source = expression.replace(/^\$\{\{(.*)\}\}$/, '$1');
  return runInNewContext(source, { ...context, cancelled: () => false, fromJSON: JSON.parse });
}

function filled(values = {}, context) {
  const fill = (text) => String(text).replace(/\$\{\{(.*?)\}\}/g, (whole) => evaluate(whole, context) ?? '');
  return Object.fromEntries(Object.entries(values).map(([name, text]) => [name, fill(text)]));
}

function isDue({ if: condition = 'true' }, hasFailed, context) {
  return (!hasFailed || condition.includes('cancelled()')) && evaluate(condition, context);
}

function exec(file, args, options) {
  return new Promise((resolve) => {
    execFile(file, args, options, (error, stdout, stderr) => resolve({ failed: !!error, output: stdout + stderr }));
  });
}

/** Gives each job's `{ result, outputs, log }` by name. */
export async function runWorkflow(workflow, world) {
  const artifacts = new Map();
  const needs = {};
  for (const [name, job] of Object.entries(workflow.jobs)) {
    const isHeldUp = [job.needs ?? []].flat().some((needed) => needs[needed].result !== 'success');
    if (!isDue(job, isHeldUp, { needs })) {
      needs[name] = { result: 'skipped', outputs: {}, log: '' };
      continue;
    }
    const tasks = job.strategy ? evaluate(job.strategy.matrix.task, { needs }) : [null];
    const runs = await Promise.all(tasks.map((task) => runJob(workflow, job, { task }, { ...world, artifacts })));
    const result = runs.some(({ failed }) => failed) ? 'failure' : 'success';
    needs[name] = { result, outputs: runs[0].outputs, log: runs.map(({ log }) => log).join('') };
  }
  return needs;
}

async function runJob(workflow, job, matrix, world) {
  const machine = mkdtempSync(join(world.base, 'runner-'));
  const [clone, temp, home] = ['clone', 'temp', 'home'].map((name) => join(machine, name));
  for (const folder of [temp, home]) mkdirSync(folder);
  const context = { matrix, steps: {}, runner: { temp }, secrets: world.secrets };
  const own = { ...world.env, HOME: home, RUNNER_TEMP: temp, GITHUB_OUTPUT: join(machine, 'output') };
  let [failed, log] = [false, ''];
  for (const step of job.steps) {
    if (!isDue(step, failed, context)) continue;
    writeFileSync(own.GITHUB_OUTPUT, '');
    const env = { ...own, ...filled({ ...workflow.env, ...job.env, ...step.env }, context) };
    const cwd = join(clone, workflow.defaults.run['working-directory']);
    const ran = step.run
      ? await exec('bash', ['-eo', 'pipefail', '-c', filled({ run: step.run }, context).run], { cwd, env })
      : await act(step.uses, filled(step.with, context), { ...world, env, clone, job });
    const lines = readFileSync(own.GITHUB_OUTPUT, 'utf8').split('\n');
    const outputs = Object.fromEntries(lines.map((line) => line.split(/=(.*)/)));
    context.steps[step.id] = { outputs, outcome: ran?.failed ? 'failure' : 'success' };
    failed ||= ran?.failed;
    log += ran?.output ?? '';
  }
  return { failed, log, outputs: filled(job.outputs, context) };
}

function act(action, inputs, { remote, env, clone, job, artifacts }) {
  if (action.startsWith('actions/checkout@')) {
    const canPush = job.permissions.contents === 'write' && inputs['persist-credentials'] !== 'false';
    const limits = canPush ? [] : ['--config', `remote.origin.pushurl=${join(clone, 'no-token')}`];
    return exec('git', ['clone', '--quiet', '--no-local', ...limits, remote, clone], { env });
  }
  if (action.startsWith('actions/upload-artifact@')) {
    if (existsSync(inputs.path)) artifacts.set(inputs.name, inputs.path);
    return null;
  }
  const wanted = new RegExp(`^${(inputs.name ?? inputs.pattern).replace('*', '.*')}$`);
  for (const [name, folder] of artifacts) if (wanted.test(name)) cpSync(folder, inputs.path, { recursive: true });
  return null;
}
