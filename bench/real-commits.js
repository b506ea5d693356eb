// Challenges commits of public projects, as if each were a task with no `check:`. docs/EVIDENCE.md has the method.
// BENCH_CLONES is a folder with a clone of each. BENCH_COMMITS may name another list than challenge/commits.json.
import { readFileSync, rmSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { toolchainEnv } from './challenge/cases/index.js';
import { cloneOf } from './challenge/clones.js';
import { inFolder } from './challenge/folder.js';
import { product } from './challenge/product.js';
import { median } from './rig.js';

const STATUSES = { A: 'added', D: 'deleted' };

export default async function* realCommits(only = '') {
  const { BENCH_CLONES, BENCH_COMMITS = new URL('challenge/commits.json', import.meta.url) } = process.env;
  if (!BENCH_CLONES) return yield { what: 'Challenge, real commits', measured: 'skipped: BENCH_CLONES is not set' };
  const env = { ...toolchainEnv(), PYTHONDONTWRITEBYTECODE: '1' };
  env.PATH += delimiter + join(BENCH_CLONES, 'node_modules/.bin');
  const all = [];
  for (const project of JSON.parse(readFileSync(BENCH_COMMITS, 'utf8'))) {
    const results = [];
    for (const commit of project.commits) {
      const what = `${project.repository} ${commit}`;
      if (!new RegExp(only).test(what)) continue;
      const result = await challengeCommit(project, commit, env);
      if (result) results.push(result);
      if (result?.verdict !== 'tested')
        yield { what, measured: result ? `${result.verdict}: ${result.why}` : 'left out: its tests do not pass here' };
    }
    if (results.length > 0) yield { what: `Challenge, ${project.repository}`, measured: summaryOf(results) };
    all.push(...results);
  }
  const flagged = all.filter(({ verdict }) => verdict === 'hollow').length;
  const runs = median(all.map((one) => one.runs));
  const isMet = all.length >= 100 && flagged <= all.length / 20;
  yield { what: 'Challenge, real commits', measured: summaryOf(all), floor: !only && '100 commits, 5% flagged', isMet };
  const measured = `median ${runs}, most ${Math.max(...all.map((one) => one.runs))}`;
  yield { what: "Challenge, runs of a task's tests", measured, floor: 'median 3', isMet: runs <= 3 };
}

/** `null` for a commit whose tests fail even with its work, which could never be flagged. */
async function challengeCommit({ repository, checks, check }, commit, env) {
  const { root, git } = cloneOf(repository);
  git('checkout', '--quiet', '--force', '--detach', commit);
  const clean = () => check && rmSync(join(root, 'target'), { recursive: true, force: true });
  const changes = git('diff', '--name-status', '--no-renames', `${commit}~`, commit).trim().split('\n');
  const diffs = changes.map((line) => {
    const [letter, path] = line.split('\t');
    const textAt = (revision) => git('show', `${revision}:${path}`).replaceAll('\r\n', '\n');
    const [before, after] = [letter === 'A' ? '' : textAt(`${commit}~`), letter === 'D' ? '' : textAt(commit)];
    return { path, status: STATUSES[letter] ?? 'modified', before, after };
  });
  const tests = await product.changedTestsIn(diffs);
  // Where the project's own runner cannot be installed, the list gives a command for the changed test files.
  const paths = [...new Set(tests.cases.map(({ path }) => path))];
  const classes = paths.map((path) =>
    path
      .replace(/^.*\/java\//, '')
      .replace(basename(path), basename(path, '.java'))
      .replaceAll('/', '.'),
  );
  const ownChecks = check ? [check.replace('{files}', paths.join(' ')).replace('{classes}', classes.join(' '))] : [];
  const folder = inFolder(product, root, env, { clean, timeoutMs: 60_000 });
  const result = await folder.challenge({ diffs, ownChecks, projectChecks: checks ?? [] });
  if (result.verdict !== 'unjudged') return result;
  clean();
  for (const command of check ? ownChecks : product.commandsFor(tests, checks, root))
    if (!(await folder.run(command)).passed) return null;
  return result;
}

function summaryOf(results) {
  const count = (verdict) => results.filter((one) => one.verdict === verdict).length;
  return `${results.length} commits: ${count('tested')} tested, ${count('unjudged')} not judged, ${count('hollow')} flagged`;
}
