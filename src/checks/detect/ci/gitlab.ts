// Reads the jobs of a GitLab CI file. Files that it includes are not read.

import { isRecord, listAt, recordAt, textAt, valueAt } from '../../../formats/json.ts';
import { parseYaml } from '../../../formats/yaml.ts';
import type { Folder } from '../folder.ts';
import { type CiJob, variablesOf } from './job.ts';

const GITLAB_FILE = '.gitlab-ci.yml';

const MERGE_REQUESTS = /^(?!.*!= *["']merge_request).*(?:merge_request|CI_MERGE_REQUEST|CI_COMMIT_BRANCH *$)/;

export function gitlabJobs(top: Folder): CiJob[] {
  if (!top.has(GITLAB_FILE)) return [];
  const file = recordAt(parseYaml(top.read(GITLAB_FILE), 'core').value);
  const defaults = { before_script: file.before_script, services: file.services, ...recordAt(file, 'default') };
  return Object.keys(file).flatMap((name): CiJob[] => {
    const job: Record<string, unknown> = { ...defaults, ...withParents(name, file) };
    if (name.startsWith('.') || job.script === undefined) return [];
    const env = variablesOf({ ...recordAt(file, 'variables'), ...recordAt(job, 'variables') });
    const services = listAt(job, 'services').map((one) => textAt(one, 'name') ?? textAt(one));
    const lines = [job.before_script, job.script].flat(4).filter((line) => typeof line === 'string');
    // The lines share one shell, so a `cd` holds for those after it.
    const step = {
      run: lines.join('\n'),
      folder: '.',
      env,
      objection: objectionTo(job),
      needs: services.join(' and ') || null,
    };
    return [{ file: GITLAB_FILE, isForPullRequests: runsForMergeRequests(job), steps: [step] }];
  });
}

function withParents(name: unknown, file: Record<string, unknown>, depth = 0): Record<string, unknown> {
  const job = typeof name === 'string' && depth < 4 ? recordAt(file, name) : {};
  const parents = [job.extends ?? []].flat().slice(0, 8);
  return Object.assign({}, ...parents.map((parent) => withParents(parent, file, depth + 1)), job);
}

/** A job with no conditions runs for every branch, and so for that of a merge request. */
function runsForMergeRequests(job: Record<string, unknown>): boolean {
  const isAutomatic = (one: unknown) => !/^(?:never|manual)$/.test(textAt(one, 'when') ?? '');
  const only = [(isRecord(job.only) ? job.only.refs : job.only) ?? 'branches'].flat();
  const rules = job.rules === undefined ? [{}] : listAt(job, 'rules');
  const rule = rules.find((one) => isRecord(one) && MERGE_REQUESTS.test(textAt(one, 'if') ?? 'merge_request'));
  const isListed = only.includes('branches') || only.includes('merge_requests');
  return isListed && rule !== undefined && isAutomatic(rule) && isAutomatic(job);
}

function objectionTo(job: Record<string, unknown>): string | null {
  if (job.environment !== undefined) return 'its job has an environment';
  // Secrets are variables that the file uses and does not define.
  const used = JSON.stringify([job.before_script, job.script, job.variables]);
  if (job.secrets || job.id_tokens || /\$\{?\w*(?:TOKEN|SECRET|PASSWORD|KEY)/.test(used)) return 'its job has secrets';
  return valueAt(job, 'allow_failure') === true ? 'it is allowed to fail' : null;
}
