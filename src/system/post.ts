import manifest from '../../package.json' with { type: 'json' };
import { capture } from './capture.ts';
import type { Environment } from './command.ts';

export interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
}

const TIMEOUT_MS = 10_000;
/** Node gives each of a host's addresses 250 ms to connect, which is too little for a server on another continent. */
export const CONNECT_ATTEMPT_MS = 2500;

// The script prints the status or an error's code. It never prints an error's message, which may quote the URL.
const SENDER = `
const fs = require('node:fs');
const { url, headers, body } = JSON.parse(fs.readFileSync(0, 'utf8'));
const end = (answer) => { fs.writeSync(1, String(answer)); process.exit(); };
process.on('uncaughtException', (error) => end(error.code ?? 'the request failed'));
setTimeout(end, ${TIMEOUT_MS}, 'no answer');
require(new URL(url).protocol.slice(0, -1))
  .request(url, { method: 'POST', headers, autoSelectFamilyAttemptTimeout: ${CONNECT_ATTEMPT_MS} }, (response) => end(response.statusCode))
  .end(body);`;

/**
 * Sends a request to a secret URL, and resolves to what went wrong, or `null`. A process of its own does it, because
 * a name lookup cannot be cancelled, and one that hangs would keep this process from exiting.
 */
export async function post(request: Post, env: Environment, signal: AbortSignal): Promise<string | null> {
  const command = { file: process.execPath, args: ['--input-type=commonjs', '-e', SENDER], cwd: '/', env };
  // Discord may block a request that does not name its sender.
  const headers = { 'User-Agent': `vralphy/${manifest.version}`, ...request.headers };
  const { stdout: answer } = await capture(command, { input: JSON.stringify({ ...request, headers }), signal });
  if (/^2\d\d$/.test(answer)) return null;
  return /^\d+$/.test(answer) ? `status ${answer}` : answer || 'no answer';
}
