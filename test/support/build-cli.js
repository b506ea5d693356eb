import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

// A folder for each test process, so that two test runs in one checkout leave each other alone.
export default function buildCli(project) {
  const folder = `.test-build-${process.pid}-${project.name}`;
  execFileSync(process.execPath, ['scripts/build.js', folder], { cwd: root, stdio: 'inherit' });
  project.provide('cli', `${root}${folder}/main.cjs`);
  return () => rmSync(`${root}${folder}`, { recursive: true, force: true });
}
