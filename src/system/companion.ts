import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { ownSession } from './child.ts';
import type { Command } from './command.ts';

/**
 * Starts a background process that learns of vralphy's death, however it comes, as the end of its stdin, which is
 * returned. It never keeps vralphy from exiting, and its failure goes unnoticed.
 */
export function startCompanion(command: Command): Socket {
  const child = spawn(command.file, command.args, { ...ownSession(command), stdio: ['pipe', 'ignore', 'ignore'] });
  child.on('error', () => {}).unref();
  return (child.stdin as Socket).on('error', () => {}).unref();
}
