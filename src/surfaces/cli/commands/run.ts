import type { Command } from 'commander';
import { collect, type Define, lazily } from '../define.ts';
import { withLimits } from './method.ts';

const run = lazily(() => import('../run.ts'));

export function defineRun(program: Command, define: Define): void {
  const command = define(
    program,
    'run [target] [args...]',
    'run a prompt or a RALPH.md in a loop',
    'vralphy run my-ralph -n 5 --focus "error handling"',
    run('runCommand'),
  )
    .allowUnknownOption()
    .option('-p, --prompt <text>', 'the prompt, in place of a target')
    .option('-P, --prompt-file <file>', 'a file that holds it, or - for stdin')
    .option('-n, --max-iterations <count>', 'the most iterations to make')
    .option('-c <file>', 'a config file, or an rl.config.json', collect);
  withLimits(command);
}
