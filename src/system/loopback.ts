import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';

export const LOOPBACK = ['127.0.0.1', '::1'] as const;
const CONNECT_TIMEOUT_MS = 1000;

/** A port that nothing listens on just now. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    await once(server.close(), 'close');
    if (await isFreeOn('::1', port)) return port;
  }
}

/** Whether nothing listens on the port just now. */
export async function isFree(port: number): Promise<boolean> {
  for (const address of LOOPBACK) if (!(await isFreeOn(address, port))) return false;
  return true;
}

/** On a machine with no IPv6, every port of `::1` counts as free. */
function isFreeOn(address: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().listen(port, address, () => server.close(() => resolve(true)));
    server.on('error', (error: NodeJS.ErrnoException) => resolve(error.code !== 'EADDRINUSE'));
  });
}

/** The first of the addresses that accepts a connection on the port, or `null`. */
export async function answeringAddress(port: number, addresses: readonly string[] = LOOPBACK): Promise<string | null> {
  for (const address of addresses) if (await answers(port, address)) return address;
  return null;
}

function answers(port: number, host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ port, host, timeout: CONNECT_TIMEOUT_MS });
    const end = (answered: boolean) => {
      socket.destroy();
      resolve(answered);
    };
    // A socket that the system happens to give this same port connects to itself.
    socket.on('connect', () => end(socket.localPort !== port));
    socket.on('error', () => end(false)).on('timeout', () => end(false));
  });
}
