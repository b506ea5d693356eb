import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
// A folder for each test process, so that two test runs in one checkout leave each other alone.
const FOLDER = `.test-build-${process.pid}-${Math.round(performance.timeOrigin)}`;
const PRECOMPILED = `${ROOT}${FOLDER}/precompiled.cjs`;
const FLAGS = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];

/** Provides `cli`, the path of the program, and `quickCli`, the arguments with which Node starts it sooner. */
export default function buildCli(project) {
  project.provide('cli', `${ROOT}${FOLDER}/main.cjs`);
  project.provide('quickCli', [...FLAGS, PRECOMPILED]);
  // The first project that needs the build makes it for all.
  if (existsSync(PRECOMPILED)) return;

  execFileSync(process.execPath, ['scripts/build.js', FOLDER], { cwd: ROOT, stdio: 'inherit' });
  copyFileSync(new URL('precompiled.cjs', import.meta.url), PRECOMPILED);
  execFileSync(process.execPath, [...FLAGS, PRECOMPILED], { env: { FILL_CACHE: '1' }, stdio: 'inherit' });
  return () => rmSync(`${ROOT}${FOLDER}`, { recursive: true, force: true });
}
