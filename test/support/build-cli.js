import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
// A folder for each test process, so that two test runs in one checkout leave each other alone.
const FOLDER = `.test-build-${process.pid}-${Math.round(performance.timeOrigin)}`;
const CLI = `${ROOT}${FOLDER}/main.js`;

/** Provides `cli`, the path of the program. */
export default function buildCli(project) {
  project.provide('cli', CLI);
  // The first project that needs the build makes it for all.
  if (existsSync(CLI)) return;

  execFileSync(process.execPath, ['scripts/build.js', FOLDER], { cwd: ROOT, stdio: 'inherit' });
  return () => rmSync(`${ROOT}${FOLDER}`, { recursive: true, force: true });
}
