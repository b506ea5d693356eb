import type { Confine, Mechanism } from './rules.ts';

/** The last matching line of a profile decides. Paths travel as parameters, so they need no quoting. */
const confine: Confine = (command, rules) => {
  const profile = [
    '(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))',
    ...rules.map(({ writable }, index) => `(${writable ? 'allow' : 'deny'} file-write* (subpath (param "P${index}")))`),
  ].join('\n');
  const parameters = rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]);
  return {
    ...command,
    file: '/usr/bin/sandbox-exec',
    args: [...parameters, '-p', profile, command.file, ...command.args],
  };
};

/** macOS's own sandbox. */
export const seatbelt: Mechanism = {
  ways: [confine],
  fix: 'Start vralphy from an ordinary terminal: macOS cannot put one sandbox inside another.',
};
