import type { Command } from 'commander';
import { type Define, JSON_FLAG, lazily, TRUST } from '../define.ts';

const handlers = lazily(() => import('../review.ts'));

export function defineReview(program: Command, define: Define): void {
  const review = define(
    program,
    'review [run]',
    "accept, drop or redo a run's tasks, riskiest first",
    'vralphy review',
    handlers('reviewCommand'),
  )
    .option('--list', 'list the tasks, even in a terminal')
    .option(...JSON_FLAG)
    .option('--run <id>', 'the run that landed the task (default: the newest that did)')
    .option(...TRUST)
    .helpCommand(false);
  const action = define.bind(null, review);
  action('show <id>', "print a task's diff and evidence", 'vralphy review show T3', handlers('showCommand'));
  action('accept <id>', 'accept a task', 'vralphy review accept T3', handlers('acceptCommand'));
  action('drop <id>', 'revert a task, and reopen it', 'vralphy review drop T3', handlers('dropCommand'));
  action(
    'redo <id> <comment>',
    'revert a task, and reopen it with a comment for the agent',
    'vralphy review redo T3 "Use the existing logger"',
    handlers('redoCommand'),
  );
}
