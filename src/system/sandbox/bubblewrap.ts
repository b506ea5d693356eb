import { existsSync } from 'node:fs';
import type { Environment } from '../command.ts';
import { findProgram } from '../which.ts';
import type { Confine, Mechanism, Unavailable } from './rules.ts';

// Only the mounts differ from the host's. Sharing its process ids and session lets vralphy find and end what runs
// inside; sharing /dev keeps terminals, shared memory and GPUs working.
const HOST_READ_ONLY = ['--ro-bind', '/', '/', '--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc'];

export function bubblewrap(env: Environment): Mechanism | Unavailable {
  const program = findProgram('bwrap', env);
  if (program === null) {
    return {
      unavailable: 'bubblewrap is not installed',
      fix: 'Install it, for example with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.',
    };
  }
  // Root keeps its power over files, but not over mounts. In a container it may need a user namespace to mount at all.
  const asRoot = [
    ['--cap-drop', 'CAP_SYS_ADMIN'],
    ['--unshare-user', '--cap-drop', 'CAP_SYS_ADMIN'],
  ];
  return {
    ways: (process.getuid?.() === 0 ? asRoot : [[]]).map((privileges) => confineWith(program, privileges)),
    fix:
      'Let bubblewrap create user namespaces: on Ubuntu, give it an AppArmor profile with `userns`; ' +
      'elsewhere see `sysctl user.max_user_namespaces`; in a container, see its seccomp profile.',
  };
}

function confineWith(program: string, privileges: string[]): Confine {
  return (command, rules) => {
    // `-try` skips a path that has just been deleted, but not one that is unreachable in some other way.
    const mounts = rules
      .filter(({ path }) => existsSync(path))
      .flatMap(({ path, writable }) => [writable ? '--bind-try' : '--ro-bind-try', path, path]);
    const options = [...privileges, ...HOST_READ_ONLY, ...mounts, '--chdir', command.cwd];
    return { ...command, file: program, args: [...options, '--', command.file, ...command.args], isWrapper: true };
  };
}
