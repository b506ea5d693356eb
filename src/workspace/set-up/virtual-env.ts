// A virtual environment that stands on one of the user's: it reads their packages, and is written to in its place.
// It needs no package index. Whatever in theirs leads to the checkout leads to the worktree in this one.

import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shlex';
import { bestEffort } from '../../errors.ts';
import { capture } from '../../system/capture.ts';
import type { Environment } from '../../system/command.ts';
import { statOf } from '../../system/file-contents.ts';
import { namesInFolder, readIfPresent } from '../../system/files.ts';
import { contains, realPath } from '../../system/sandbox/rules.ts';
import { replaceFolder } from './environment.ts';
import { isVirtualEnv } from './installed.ts';
import type { PythonPackage } from './record.ts';

const DESCRIBE = `
import sys
sys.path = [path for path in sys.path if path]
import glob, json, os, re, site
from importlib import metadata
sites = site.getsitepackages() + [site.getusersitepackages()]
found = list(metadata.distributions())
wheels = [os.path.dirname(os.__file__) + "/ensurepip/_bundled", "/usr/share/python-wheels"]
def modules(d):
    lines = (d.read_text("top_level.txt") or d.read_text("RECORD") or "").splitlines()
    names = {re.split("[/,]", line)[0] for line in lines}
    names = {re.sub(r"([.].*)?[.](py|so)$", "", name) for name in names} - set(getattr(sys, "stdlib_module_names", []))
    return [name for name in names if name.isidentifier()]
print(json.dumps({
    "executable": sys.executable,
    "prefix": sys.prefix,
    "sites": [path for path in sys.path if path in sites],
    "scripts": {e.name: e.value for d in reversed(found) for e in d.entry_points if e.group == "console_scripts"},
    "pipWheels": [path for folder in wheels for path in glob.glob(folder + "/pip-*.whl")],
    "origins": [json.loads(d.read_text("direct_url.json") or "{}").get("url", "") for d in found],
    "packages": [{"name": d.metadata["Name"] or "", "modules": modules(d), "requires": d.requires or []} for d in found],
}))
`;

export interface PythonEnvironment {
  executable: string;
  prefix: string;
  /** The folders that hold its packages. */
  sites: string[];
  /** Each program's `module:function`. */
  scripts: Record<string, string>;
  /** The URLs that packages were installed from, where that was not an index. */
  origins: string[];
  /** Copies of pip that come with Python, for an environment that has none. */
  pipWheels: string[];
  packages: PythonPackage[];
}

/** The top folders of the user's checkout and of the worktree. */
export interface Tops {
  checkout: string;
  top: string;
}

/** Returns `null` if there is no such program, or it does not work. */
export async function describePython(file: string, cwd: string, env: Environment): Promise<PythonEnvironment | null> {
  const { stdout } = await capture({ file, args: ['-B', '-c', DESCRIBE], cwd, env: { ...env, PYTHONPATH: undefined } });
  return bestEffort(() => JSON.parse(stdout.trim().split('\n').at(-1) ?? '')) ?? null;
}

/** The folders of the checkout that are installed in the environment, as they are in the worktree. */
export function installedProjects({ origins, prefix }: PythonEnvironment, { checkout, top }: Tops): string[] {
  return origins
    .flatMap((url) => bestEffort(() => realPath(fileURLToPath(url))) ?? [])
    .filter((path) => contains(checkout, path) && !contains(realPath(prefix), path) && statOf(path)?.isDirectory())
    .map((path) => join(top, relative(checkout, path)));
}

/** The folder from which a project's packages are imported. */
export function importRoot(project: string): string {
  const src = join(project, 'src');
  return statOf(src) && !statOf(join(src, '__init__.py')) ? src : project;
}

/** Makes the environment at `folder`, with `projects` importable. Returns what went wrong, or `null`. */
export async function createVirtualEnv(
  folder: string,
  base: PythonEnvironment,
  { projects, env, ...tops }: Tops & { projects: readonly string[]; env: Environment },
): Promise<string | null> {
  rmSync(folder, { recursive: true, force: true });
  const args = ['-I', '-B', '-m', 'venv', '--without-pip', folder];
  const { exitCode, stdout, stderr } = await capture({ file: base.executable, args, cwd: '/', env });
  if (exitCode !== 0) return stdout + stderr;
  writeFileSync(join(folder, '.gitignore'), '*\n');

  const site = join(folder, 'lib', namesInFolder(join(folder, 'lib'))[0] ?? '', 'site-packages');
  // Python reads these files in the order of their names, and the others import from the folders that this one adds.
  writeFileSync(
    join(site, '0-vralphy.pth'),
    [...projects.map(importRoot), ...base.sites, ...base.pipWheels, ''].join('\n'),
  );
  for (const theirs of base.sites.toReversed()) copyPathFiles(theirs, site, realPath(base.prefix), tops);

  const bin = join(folder, 'bin');
  const pip = 'pip._internal.cli.main:main';
  for (const [name, entry] of Object.entries({ pip, pip3: pip, ...base.scripts })) {
    if (!name.includes('/') && !statOf(join(bin, name))) writeScript(bin, name, entry);
  }
  // Some packages, such as Ruff, install a program that is not written in Python.
  for (const name of isVirtualEnv(base.prefix) ? namesInFolder(join(base.prefix, 'bin')) : []) {
    if (!statOf(join(bin, name))) copyProgram(join(base.prefix, 'bin', name), bin, name);
  }
  return null;
}

/** An editable install is a `.pth` file that names the source, or that imports a small module which does. */
function copyPathFiles(from: string, to: string, prefix: string, { checkout, top }: Tops): void {
  // The user's environment may itself be inside the checkout, and paths into it must stay as they are.
  const redirect = (text: string) => {
    const there = replaceFolder(text, checkout, top);
    return contains(checkout, prefix) ? replaceFolder(there, join(top, relative(checkout, prefix)), prefix) : there;
  };
  for (const name of namesInFolder(from).filter((one) => /\.pth$|^_.+\.py$/.test(one))) {
    const text = bestEffort(() => readFileSync(join(from, name), 'utf8')) ?? '';
    const there = redirect(text);
    if (name.endsWith('.pth') || there !== text) writeFileSync(join(to, name), there);
  }
  // `setup.py develop` keeps a package's metadata beside its source.
  for (const source of readIfPresent(join(from, 'easy-install.pth'))?.split('\n') ?? []) {
    for (const name of contains(checkout, source) ? namesInFolder(source) : []) {
      if (name.endsWith('.egg-info')) cpSync(join(source, name), join(to, name), { recursive: true });
    }
  }
}

function writeScript(bin: string, name: string, entry: string): void {
  const [module, attribute = ''] = entry.replace(/\s|\[.*/g, '').split(':');
  const [imported] = attribute.split('.');
  writeProgram(
    bin,
    name,
    `import sys\nfrom ${module} import ${imported}\nif __name__ == "__main__":\n    sys.exit(${attribute}())\n`,
  );
}

function copyProgram(file: string, bin: string, name: string): void {
  const text = (statOf(file)?.size ?? 0) < 1024 * 1024 ? bestEffort(() => readFileSync(file, 'utf8')) : null;
  if (text && /^#!.*python/.test(text)) writeProgram(bin, name, text);
  else symlinkSync(file, join(bin, name));
}

/** The first lines are both shell and Python, since a `#!` line cannot hold a long path or one with a space. */
function writeProgram(bin: string, name: string, source: string): void {
  const start = `#!/bin/sh\n'''exec' ${quote(join(bin, 'python'))} "$0" "$@"\n' '''\n`;
  writeFileSync(join(bin, name), start + source, { mode: 0o755 });
}
