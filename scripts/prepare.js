// npm runs this after `npm ci`, before `npm pack`, and in the temporary clone of an install from git.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = realpathSync(fileURLToPath(new URL('..', import.meta.url)));

/** A global install gives the clone no dependencies of its own. */
function installBuildTools() {
  const flags = '--global=false --location=project --prefix . --include=dev --ignore-scripts --dry-run=false';
  // The output goes to stderr, because scripts read the name of the tarball from the stdout of `npm pack`.
  execSync(`npm ci ${flags}`, { cwd: root, stdio: ['ignore', 2, 2] });
}

/**
 * To prepare a global install from git, npm links the clone into the prefix. It then unpacks the package through that
 * link and deletes the clone, which would leave a dead link. With an empty folder there, the package stays.
 */
function replaceLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isPreparingClone, npm_config_global_prefix: prefix } = process.env;
  if (!isPreparingClone || !prefix) return;
  const link = join(prefix, 'lib', 'node_modules', 'vralphy');
  if (!existsSync(link) || realpathSync(link) !== root) return;
  unlinkSync(link);
  mkdirSync(link);
}

// First, because npm may still be unpacking dependencies through the link, into the folder that `npm ci` clears.
replaceLinkToClone();
if (!existsSync(join(root, 'node_modules', 'esbuild'))) installBuildTools();
// npm prepares its clone of a git source twice, and the second time there is nothing to do.
const builtMark = join(root, 'node_modules', '.vralphy-built');
if (existsSync(builtMark) && existsSync(join(root, 'dist'))) unlinkSync(builtMark);
else {
  await import('./build.js');
  if (process.env._PACOTE_NO_PREPARE_) writeFileSync(builtMark, '');
}
