import { type Confine, type Mechanism, type Rule, substituteFile } from './rules.ts';

/**
 * The last matching line of a profile decides. Paths travel as parameters, so they need no quoting. Only files are
 * restricted, so the Keychain, which holds the engines' logins, can still be reached.
 */
const confine: Confine = (command, rules) => {
  const profile = [
    '(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))',
    ...rules.map((rule, index) => lineFor(rule, `(subpath (param "P${index}"))`)),
  ].join('\n');
  const parameters = rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]);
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

function lineFor(rule: Rule, filter: string): string {
  const isReadable = rule.access !== 'none' || rule.isNeeded;
  const verb = (isAllowed: boolean | undefined) => (isAllowed ? 'allow' : 'deny');
  return `(${verb(isReadable)} file-read* ${filter}) (${verb(rule.access === 'write')} file-write* ${filter})`;
}

/** macOS's own sandbox. */
export const seatbelt: Mechanism = {
  ways: [confine],
  fix: 'Start vralphy from an ordinary terminal: macOS cannot put one sandbox inside another.',
};
