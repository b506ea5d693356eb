import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { projectFrom } from '../../../config/project.ts';
import type { View } from '../../../config/session.ts';
import { serveMcp } from '../../mcp/server.ts';
import { say, sayOnStderr } from '../../terminal/say.ts';
import type { Handler } from '../context.ts';

/** Stdout carries the protocol, so every message goes to stderr. */
const view: View = { say: sayOnStderr, show() {} };

export const serveCommand: Handler = ({ flags: { from = '.', ...flags } }) => {
  if (flags.config) flags.config = resolve(flags.config);
  if (flags.plan && existsSync(flags.plan)) flags.plan = resolve(flags.plan);
  if (process.stdin.isTTY) say('note', 'This waits for an MCP client on stdin. docs/MCP.md says how to add it to one.');
  serveMcp({ cwd: projectFrom(process.cwd(), from).root, env: process.env, flags, view, dialogue: null });
};
