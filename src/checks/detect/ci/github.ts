// Reads the jobs of GitHub Actions workflows.

import { isRecord, listAt, recordAt, textAt, valueAt } from '../../../formats/json.ts';
import { parseYaml } from '../../../formats/yaml.ts';
import type { Folder } from '../folder.ts';
import { type Contexts, condition, interpolate } from './expression.ts';
import { type CiJob, type CiStep, variablesOf } from './job.ts';
import { rowsOf } from './matrix.ts';

const GITHUB_WORKFLOWS = '.github/workflows';

const SECRET = /\bsecrets(?:\.[\w-]+|\[|\)|":)/g;
/** A later step's token for uploading coverage or commenting says nothing about the steps that are not given it. */
const REPORTING_SECRET = /^secrets\.(?:GITHUB_TOKEN|(?:CODECOV|COVERALLS)\w*)$/i;
/** Actions that run one known command, which the workflow gives its arguments. */
const ACTIONS: [RegExp, (inputs: Record<string, string>) => string][] = [
  [/^golangci\/golangci-lint-action@/, () => 'golangci-lint run'],
  [
    /\/ruff-action@/,
    ({ args = 'check', src = '.' }) => `ruff ${/^(?:check|format)/.test(args) ? '' : 'check '}${args} ${src}`,
  ],
  [/^actions-rs\/cargo@/, ({ command = '', args = '' }) => `cargo ${command} ${args}`],
  [/^pre-commit\/action@/, () => 'pre-commit run --all-files'],
];
const STARTS_SERVICE =
  /mongo|redis|postgres|mysql|maria|couch|elastic|rabbit|kafka|minio|compose|kind-action|emulator/i;

type Workflows = Map<string, unknown>;

export function githubJobs(top: Folder): CiJob[] {
  const folder = top.child(GITHUB_WORKFLOWS);
  const names = folder.names.filter((name) => /\.ya?ml$/.test(name)).sort();
  const workflows = new Map(names.map((name) => [`${GITHUB_WORKFLOWS}/${name}`, parseYaml(folder.read(name), 'core')]));
  const values: Workflows = new Map([...workflows].map(([file, { value }]) => [file, value]));
  return [...workflows].flatMap(([file, { value, problem, document }]) => {
    if (problem) return unreadable(file, `line ${problem.line}`, 'it is not valid YAML');
    // `value` leaves out an event that has no settings, which is how most are written.
    const events = eventsOf(document.toJS());
    // A workflow that others call is read through them.
    if (events.includes('workflow_call') && !events.includes('pull_request')) return [];
    const types = [valueAt(value, 'on', 'pull_request', 'types') ?? 'opened'].flat();
    const isForPullRequests = events.includes('pull_request') && /opened|synchronize/.test(JSON.stringify(types));
    return jobsOf(file, values, {}).map((job) => ({
      ...job,
      isForPullRequests: isForPullRequests && job.isForPullRequests,
    }));
  });
}

function eventsOf(workflow: unknown): unknown[] {
  const on = valueAt(workflow, 'on');
  return isRecord(on) ? Object.keys(on) : [on].flat();
}

function unreadable(file: string, run: string, objection: string): CiJob {
  return { file, isForPullRequests: true, steps: [{ run, folder: '.', env: {}, objection, needs: null }] };
}

function jobsOf(file: string, workflows: Workflows, given: Record<string, string>, depth = 0): CiJob[] {
  const workflow = workflows.get(file);
  const declared = Object.entries(recordAt(workflow, 'on', 'workflow_call', 'inputs'));
  const inputs = {
    ...Object.fromEntries(declared.map(([name, input]) => [name, valueAt(input, 'default')])),
    ...given,
  };
  const jobs = Object.values(recordAt(workflow, 'jobs')).flatMap((job) =>
    rowsOf(valueAt(job, 'strategy', 'matrix')).flatMap((matrix): CiJob[] => {
      const contexts = { matrix, inputs };
      const isDue = condition(valueAt(job, 'if'), contexts) !== false;
      const uses = textAt(job, 'uses');
      if (uses === undefined) return [{ file, isForPullRequests: isDue, steps: stepsOf(workflow, job, contexts) }];
      const called = uses.replace(/^\.\//, '');
      if (!isDue || depth > 1) return [];
      if (!workflows.has(called)) return [unreadable(file, uses, 'it is a workflow of another repository')];
      return jobsOf(called, workflows, filledIn(recordAt(job, 'with'), contexts), depth + 1);
    }),
  );
  return [...new Map(jobs.map((job) => [JSON.stringify(job), job])).values()];
}

function filledIn(fields: Record<string, unknown>, contexts: Contexts): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variablesOf(fields)).map(([name, text]) => [name, interpolate(text, contexts)]),
  );
}

function stepsOf(workflow: unknown, job: unknown, outer: Contexts): CiStep[] {
  const jobEnv = filledIn({ ...recordAt(workflow, 'env'), ...recordAt(job, 'env') }, outer);
  const contexts = { ...outer, env: jobEnv };
  const steps = listAt(job, 'steps').filter((step) => condition(valueAt(step, 'if'), contexts) !== false);
  let objection = objectionTo(job, jobEnv, contexts);
  let needs = Object.keys(recordAt(job, 'services')).join(' and ') || null;
  return steps.flatMap((step): CiStep[] => {
    const setting = (name: string) =>
      interpolate(
        textAt(step, name) ?? textAt(job, 'defaults', 'run', name) ?? textAt(workflow, 'defaults', 'run', name) ?? '',
        contexts,
      );
    const uses = textAt(step, 'uses') ?? '';
    const inputs = filledIn(recordAt(step, 'with'), contexts);
    if (/toolchain|rust/.test(uses) && /nightly|beta/.test(inputs.toolchain ?? uses))
      objection ??= 'its job uses an unstable toolchain';
    if (uses.startsWith('actions/checkout@') && inputs.repository && !inputs.repository.includes('${{'))
      objection ??= 'its job checks out another repository';
    if (STARTS_SERVICE.test(uses.replace(/.*composer.*/, ''))) needs ??= uses.replace(/@.*/, '');

    const run = textAt(step, 'run') ?? ACTIONS.find(([name]) => name.test(uses))?.[1](inputs);
    if (run === undefined) return [];
    const own =
      (!uses && secretsIn(step).length > 0 && 'it is given a secret') ||
      (condition(valueAt(step, 'continue-on-error'), contexts) && 'it is allowed to fail') ||
      (!/^(?:$|(?:ba)?sh\b)/.test(setting('shell')) && 'it is not a POSIX shell script');
    const env = { ...jobEnv, ...filledIn(recordAt(step, 'env'), contexts) };
    const folder = (uses ? inputs['working-directory'] : setting('working-directory')) || '.';
    return [{ run: interpolate(run, { ...contexts, env }), folder, env, objection: objection ?? (own || null), needs }];
  });
}

function secretsIn(value: unknown): string[] {
  return JSON.stringify(value).match(SECRET) ?? [];
}

function objectionTo(job: unknown, env: Record<string, string>, contexts: Contexts): string | null {
  if (valueAt(job, 'environment') !== undefined) return 'its job has an environment';
  if (secretsIn(env).length > 0 || secretsIn(job).some((name) => !REPORTING_SECRET.test(name)))
    return 'its job has secrets';
  if (/windows|macos/i.test(interpolate(String(valueAt(job, 'runs-on')), contexts).replace(/\$\{\{.*\}\}/, '')))
    return 'its job is for another system';
  return condition(valueAt(job, 'continue-on-error'), contexts) ? 'it is allowed to fail' : null;
}
