// Fills in a list's commits: for each repository, the newest `count` that change a source file and add a test.
// Usage: BENCH_CLONES=folder node bench/challenge/choose-commits.js list.json
import { readFileSync, writeFileSync } from 'node:fs';
import { cloneOf } from './clones.js';

const NEW_TEST = /^\+\s*(?:(?:it|test)(?:\.each)?\(|def test|func Test|#\[test\]|@Test)/gm;
const OLD_TEST = new RegExp(NEW_TEST.source.replace(String.raw`\+`, '-'), 'gm');

const [file] = process.argv.slice(2);
const projects = JSON.parse(readFileSync(file, 'utf8'));
for (const project of projects) {
  const { git } = cloneOf(project.repository);
  project.commits = [];
  for (const commit of git('rev-list', '--no-merges', '--min-parents=1', project.from).trim().split('\n')) {
    const paths = git('diff', '--name-only', `${commit}~`, commit).split('\n');
    if (!paths.some((path) => new RegExp(project.source).test(path) && !/[._](?:test|spec)\./.test(path))) continue;
    const patch = git('diff', '--unified=0', `${commit}~`, commit);
    if ([...patch.matchAll(NEW_TEST)].length <= [...patch.matchAll(OLD_TEST)].length) continue;
    if (project.commits.push(commit.slice(0, 10)) === project.count) break;
  }
}
writeFileSync(file, `${JSON.stringify(projects, null, 2)}\n`);
