// Invariant: a scenario only ever talks to a server that it started itself.

import { lookup } from 'node:dns/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../errors.ts';
import { acquireLock } from '../../system/lock.ts';
import { answeringAddress, LOOPBACK } from '../../system/loopback.ts';
import { CannotRun } from './endings.ts';

const POLL_MS = 100;
/** A server that holds no lock is most likely the user's own, and will not go away. */
const UNKNOWN_SERVER_WAIT_MS = 10_000;
const ADDRESSES_OF_HOST = new Map<string, readonly string[]>([
  ['localhost', LOOPBACK],
  ['127.0.0.1', ['127.0.0.1']],
  ['[::1]', ['::1']],
]);

/** Where the product is expected to answer. */
export interface Address {
  port: number;
  /** An answer on any one of these IP addresses will do. */
  ips: readonly string[];
  /** `null` unless the user gave it. */
  url: string | null;
}

export function addressOfUrl(text: string): Address {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
  const ips = url && ADDRESSES_OF_HOST.get(url.hostname);
  if (!url || !ips)
    throw new UserError(
      `--url cannot be "${text}".`,
      'Give an address on localhost, 127.0.0.1 or [::1], such as http://localhost:3000.',
    );
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return { port, ips, url: url.href.replace(/(?<=^[^/]+\/\/[^/]+)\/$/, '') };
}

/** The address's URL once something answers there, and `null` until then. */
export async function urlIfAnswering({ port, ips, url }: Address): Promise<string | null> {
  const ip = await answeringAddress(port, ips);
  if (ip === null) return null;
  if (url !== null) return url;
  // Products allow the origin `localhost` more often than an IP address, but in a container it may not mean `::1`.
  const named = await lookup('localhost', { all: true }).catch(() => []);
  const literal = ip.includes(':') ? `[${ip}]` : ip;
  return `http://${named.some(({ address }) => address === ip) ? 'localhost' : literal}:${port}`;
}

/**
 * Waits until nothing answers on the port, and keeps other scenarios off it until the returned function is called.
 * Without the lock, two scenarios could both find the port free, and one would then test the other's server.
 */
export async function reservePort({ port, url }: Address, timeoutMs: number, signal: AbortSignal): Promise<() => void> {
  const folder = join(tmpdir(), `vralphy-port-${process.getuid?.()}-${port}`);
  const lock = await poll(timeoutMs, signal, async () => {
    // A port that was picked for this scenario is nobody else's, and a lock for each would litter the folder.
    if (url === null) return { release() {} };
    const taken = await acquireLock(folder);
    return 'release' in taken ? taken : null;
  });
  if (!lock) throw new CannotRun(`Another scenario is still using port ${port}. Run this one when it has ended.`);
  const isFree = await poll(
    Math.min(timeoutMs, UNKNOWN_SERVER_WAIT_MS),
    signal,
    async () => (await answeringAddress(port)) === null,
  );
  if (isFree) return () => lock.release();
  lock.release();
  throw new CannotRun(`Something else already answers on port ${port}. Stop it, and run this again.`);
}

/** The first truthy result of `attempt`, or `null` when the time is up or the signal aborts. */
export async function poll<Value>(
  timeoutMs: number,
  signal: AbortSignal,
  attempt: () => Promise<Value | null>,
): Promise<Value | null> {
  for (const began = performance.now(); !signal.aborted; await sleep(POLL_MS)) {
    const value = await attempt();
    if (value) return value;
    if (performance.now() - began >= timeoutMs) break;
  }
  return null;
}
