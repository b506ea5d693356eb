import type { Command } from 'commander';
import { type Define, JSON_FLAG, lazily } from '../define.ts';

const follow = lazily(() => import('../follow.ts'));

export function defineFollow(program: Command, define: Define): void {
  define(program, 'status', 'show the plan and the last run', 'vralphy status --json', follow('statusCommand')).option(
    ...JSON_FLAG,
  );
}
