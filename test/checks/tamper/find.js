import { findTampering, mayWeakenChecks } from '../../../src/checks/tamper/index.ts';
import { scopeOfChecks } from '../../../src/checks/tamper/scope.ts';

/** The findings for a change between two sets of files, of which only those worth reading are read. */
export function find(before, after, commands = ['npm test']) {
  const checks = commands.map((run) => ({ name: run, run, timeoutMs: 0, retries: 0, paths: [] }));
  const scope = scopeOfChecks(checks, (name) => before[name] ?? '');
  const diffs = Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .map((path) => ({
      path,
      status: path in before ? (path in after ? 'modified' : 'deleted') : 'added',
      before: before[path] ?? '',
      after: after[path] ?? '',
    }));
  const read = diffs.filter((diff) => mayWeakenChecks(diff, scope));
  return findTampering(read, scope).map(({ path, text }) => `${path}: ${text}`);
}

/** The findings for one replacement in one file. */
export function findAfterEdit(files, path, from, to, commands) {
  if (!files[path].includes(from)) throw new Error(`${path} has no ${from}`);
  return find(files, { ...files, [path]: files[path].replace(from, to) }, commands);
}
