import { existsSync } from 'node:fs';
import type { Environment } from '../command.ts';
import { findProgram } from '../which.ts';
import { type Confine, type Mechanism, type Rule, substituteFile, type Unavailable } from './rules.ts';

// Only the mounts differ from the host's. Sharing its process ids and session lets vralphy find and end what runs
// inside; sharing /dev keeps terminals, shared memory and GPUs working.
const SHARED = ['--dev-bind', '/dev', '/dev', '--bind', '/proc', '/proc'];
// Root keeps its power over files, but not over mounts, nor over the processes outside: through /proc it could read
// vralphy's environment and see the files as vralphy does. For other users, the user namespace prevents that.
const ROOT_LOSES = ['CAP_SYS_ADMIN', 'CAP_SYS_PTRACE', 'CAP_PERFMON'];
/** A mount fails if its file is replaced at that moment, as git replaces the index and a branch. */
const MOUNT_FAILED = /^bwrap: Can't (bind mount|find source|get type|open source)[^\n]*\n?$/;

export function bubblewrap(env: Environment): Mechanism | Unavailable {
  const program = findProgram('bwrap', env);
  if (program === null) {
    return {
      unavailable: 'bubblewrap is not installed',
      fix: 'Install it, for example with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.',
    };
  }
  // In a container, root may need a user namespace to mount at all.
  const asRoot = [
    ROOT_LOSES.flatMap((name) => ['--cap-drop', name]),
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
    const root = rules.find(({ path }) => path === '/') ?? { path: '/', access: 'read' };
    // `-try` skips a path that has just been deleted, but not one that is unreachable in some other way.
    const rest = rules.filter(({ path }) => path !== '/' && existsSync(path));
    const mounts = [...mountFor(root, command.env), ...SHARED, ...rest.flatMap((rule) => mountFor(rule, command.env))];
    const options = [...privileges, ...mounts, '--chdir', command.cwd];
    const args = [...options, '--', command.file, ...command.args];
    return { ...command, file: program, args, isWrapper: true, falseStart: MOUNT_FAILED };
  };
}

/** A hidden folder is empty, and what is written to it is thrown away, so that a tool such as gpg can still start. */
function mountFor(rule: Rule, env: Environment): string[] {
  const { path } = rule;
  if (rule.access !== 'none') return [rule.access === 'write' ? '--bind-try' : '--ro-bind-try', path, path];
  return rule.text === null ? ['--tmpfs', path] : ['--ro-bind', substituteFile(rule.text, env), path];
}
