import type { Command } from 'commander';
import { type Define, lazily } from '../define.ts';

const asking = lazily(() => import('../ask.ts'));

export function defineAsk(program: Command, define: Define): void {
  define(
    program,
    'ask <question>',
    'for an agent: ask the owner, and wait for the answer',
    'vralphy ask "Keep the v1 API, or drop it?" --timeout 3m',
    asking('askCommand'),
  ).option('--timeout <duration>', 'how long to wait (default: 5m, at most 9m)');
}
