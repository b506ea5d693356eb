// On Linux, vralphy's sandbox and Codex's both need a user namespace, which many systems refuse to ordinary users.

import { join } from 'node:path';
import { textOf } from './credentials.ts';

const PROFILE = 'bwrap-userns-restrict';

/** A setting under /proc/sys, the value with which it refuses, and the command that changes that. */
const RESTRICTIONS = [
  ['user/max_user_namespaces', '0', 'sudo sysctl -w user.max_user_namespaces=15000'],
  ['kernel/unprivileged_userns_clone', '0', 'sudo sysctl -w kernel.unprivileged_userns_clone=1'],
  // Ubuntu ships a profile that lifts its restriction for bubblewrap alone.
  [
    'kernel/apparmor_restrict_unprivileged_userns',
    '1',
    `sudo sh -c 'apt-get install -y bubblewrap apparmor-profiles && cp /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/ && apparmor_parser -r /etc/apparmor.d/${PROFILE}'`,
  ],
] as const;

/** The command that allows them, or `null` where no setting is the cause, as in a container. */
export function commandToAllowUserNamespaces(settings = '/proc/sys'): string | null {
  return RESTRICTIONS.find(([name, refusing]) => textOf(join(settings, name)).trim() === refusing)?.[2] ?? null;
}
