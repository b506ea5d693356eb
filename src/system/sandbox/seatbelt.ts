// Only files are restricted. Anthropic's sandbox-runtime and Codex deny everything, and then list the services, sysctls
// and devices that programs need. Here all of those stay allowed, so no omission from such a list can break a login.

import { dirname } from 'node:path';
import { type Confine, contains, type Mechanism, type Rule, substituteFile } from './rules.ts';

const START = [
  '(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))',
  // ps is set-user-id, so it cannot start in any sandbox. Engines need it to end processes, and vralphy to find its runs.
  '(allow process-exec (literal "/bin/ps") (with no-sandbox))',
];

/** The last matching line of a profile decides. Paths travel as parameters, so they need no quoting. */
const confine: Confine = (command, rules) => {
  const fixed = foldersToKeepInPlace(rules);
  const profile = [
    ...START,
    ...rules.map((rule, index) => lineFor(rule, `(subpath (param "P${index}"))`)),
    ...fixed.map((_, index) => `(deny file-write-unlink (literal (param "P${rules.length + index}")))`),
  ].join('\n');
  const parameters = [...rules.map(({ path }) => path), ...fixed].flatMap((path, index) => ['-D', `P${index}=${path}`]);
  // A profile cannot show one file in place of another, so tools are pointed at the copy that has no secrets.
  const redirects = rules.flatMap((rule) =>
    rule.access === 'none' && rule.variable ? [[rule.variable, substituteFile(rule.text ?? '', command.env)]] : [],
  );
  return {
    ...command,
    file: '/usr/bin/sandbox-exec',
    args: [...parameters, '-p', profile, command.file, ...command.args],
    env: { ...command.env, ...Object.fromEntries(redirects) },
  };
};

/** Only the contents are hidden. A program that cannot `stat` a hidden folder cannot reach what was opened inside it. */
function lineFor(rule: Rule, filter: string): string {
  const isReadable = rule.access !== 'none' || rule.isNeeded;
  const verb = (isAllowed: boolean | undefined) => (isAllowed ? 'allow' : 'deny');
  return `(${verb(isReadable)} file-read-data ${filter}) (${verb(rule.access === 'write')} file-write* ${filter})`;
}

/** A rule follows a path, not a file. Renaming a writable folder would take what is guarded in it out from under its rule. */
function foldersToKeepInPlace(rules: readonly Rule[]): string[] {
  const isWritable = (path: string) => rules.findLast((rule) => contains(rule.path, path))?.access === 'write';
  const above = (path: string): string[] => (dirname(path) === '/' ? [] : [dirname(path), ...above(dirname(path))]);
  const guarded = rules.filter(({ access, path }) => access !== 'write' && path !== '/');
  return [...new Set(guarded.flatMap(({ path }) => above(path)))].filter(isWritable);
}

/** macOS's own sandbox. */
export const seatbelt: Mechanism = {
  ways: [confine],
  fix: 'Start vralphy from an ordinary terminal: macOS cannot put one sandbox inside another.',
};
