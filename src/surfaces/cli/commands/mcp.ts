import type { Command } from 'commander';
import { type Define, FROM_FOLDER, lazily } from '../define.ts';

const mcp = lazily(() => import('../mcp.ts'));

export function defineMcp(program: Command, define: Define): void {
  const example = 'claude mcp add vralphy -- vralphy mcp serve';
  const parent = program
    .command('mcp')
    .description('watch and steer from an MCP client')
    .addHelpText('after', `\nExample:\n  ${example}`)
    .helpCommand(false);
  define(parent, 'serve', 'serve the tools on stdin and stdout', example, mcp('serveCommand')).option(...FROM_FOLDER);
}
