// Challenges a change in a plain folder, without a build around it.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function put(root, texts) {
  for (const [path, text] of texts) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (text === null) rmSync(join(root, path), { force: true });
    else writeFileSync(join(root, path), text);
  }
}

/**
 * `product` has the source's `challenge` and `runCheck`. The folder holds the work, and `clean` removes what was built
 * from it. `run` is returned too, to show that the tests pass at all.
 */
export function inFolder(product, root, env, { clean = () => {}, timeoutMs = 120_000 } = {}) {
  const { signal } = new AbortController();
  const options = { cwd: root, env, logFile: `${root}.log`, redact: String, signal, wrap: (one) => one };
  const run = (command, onLine) =>
    product.runCheck({ name: command, run: command, timeoutMs, retries: 0, paths: [] }, { ...options, onLine });
  async function withFiles(texts, work) {
    const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : null);
    const real = [...texts.keys()].map((path) => [path, read(path)]);
    clean();
    put(root, texts);
    try {
      return await work();
    } finally {
      put(root, real);
    }
  }
  return { run, challenge: (input) => product.challenge({ ...input, root, place: { run, withFiles } }) };
}

/** Builds one of the cases in `cases/`, checks that its tests pass with the work, and challenges it. */
export async function challengeCase(
  product,
  root,
  env,
  project,
  { before = {}, work, check, checks = project.checks },
) {
  const base = { ...project.files, ...before };
  put(root, Object.entries({ ...base, ...work }));
  project.prepare?.(root);
  const clean = () => {
    for (const path of project.output ?? []) rmSync(join(root, path), { recursive: true, force: true });
  };
  const folder = inFolder(product, root, { ...env, PYTHONDONTWRITEBYTECODE: '1' }, { clean });
  const own = check === undefined ? project.check : check;
  for (const command of own ? [own] : checks) {
    const { passed, excerpt } = await folder.run(command);
    if (!passed) throw new Error(`${command} fails with the work:\n${excerpt}`);
  }
  const diffs = Object.entries(work).map(([path, after]) => ({
    path,
    status: after === null ? 'deleted' : path in base ? 'modified' : 'added',
    before: base[path] ?? '',
    after: after ?? '',
  }));
  return folder.challenge({ diffs, ownChecks: own ? [own] : [], projectChecks: checks });
}
