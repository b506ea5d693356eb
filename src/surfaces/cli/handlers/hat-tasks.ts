import { Command, CommanderError, Option } from 'commander';
import { EXIT } from '../../../errors.ts';
import {
  isOutstanding,
  isReady,
  itemLine,
  STATUSES,
  type WorkItem,
  WorkList,
} from '../../../features/hats/work-items.ts';
import { paragraphs } from '../../../formats/wording.ts';
import { say, sayJson } from '../../terminal/say.ts';
import type { Handler } from '../context.ts';

const DAY_MS = 86_400_000;
const MOVES = {
  start: ['in_progress', 'Started'],
  close: ['closed', 'Closed'],
  fail: ['failed', 'Failed'],
  reopen: ['open', 'Reopened'],
} as const;

type Flags = Partial<
  Record<'format' | 'description' | 'key' | 'priority' | 'blockedBy' | 'status' | 'days' | 'limit', string>
> & {
  all?: boolean;
};

/** `ralph tools task`. Its verbs are defined here, so that they cost other commands nothing. */
export const hatTasksCommand: Handler = ({ args }) => {
  const task = new Command('ralph tools task').exitOverride().showHelpAfterError();
  defineVerbs(task);
  try {
    task.parse(args.flat().map(String), { from: 'user' });
    return EXIT.ok;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  }
};

function defineVerbs(task: Command): void {
  const list = () => new WorkList(process.env);
  const verb = (usage: string) => task.command(usage).option('--format <format>', 'table, json or quiet');
  const adding = (usage: string) =>
    verb(usage)
      .option('-p, --priority <rank>', 'from 1, the highest, to 5')
      .option('-d, --description <text>')
      .option('--blocked-by <ids>', 'with commas')
      .action((title: string, { format, description, key, priority, blockedBy = '' }: Flags) => {
        const rank = Math.min(5, Math.max(1, Math.trunc(Number(priority)) || 3));
        const blockers = blockedBy.split(/[\s,]+/).filter(Boolean);
        const { item, isNew } = list().ensure({ title, description, key, priority: rank, blocked_by: blockers });
        print(item, format, `${isNew ? 'Created' : 'Reused'} task ${item.id}`);
      });
  adding('add <title>').option('--key <key>');
  adding('ensure <title>').requiredOption('--key <key>');
  verb('list')
    .addOption(new Option('-s, --status <status>').choices(STATUSES))
    .option('-d, --days <days>')
    .option('-l, --limit <count>')
    .option('-a, --all', 'closed and failed tasks too')
    .action(({ format, status, days, limit, all }: Flags) => {
      const wanted = list()
        .items.filter((item) => (status ? item.status === status : all || isOutstanding(item)))
        .filter(({ created, closed = created }) => !days || Date.parse(closed) > Date.now() - Number(days) * DAY_MS);
      print(wanted.slice(0, Number(limit) || undefined), format, 'No tasks found');
    });
  verb('ready')
    .option('-a, --all')
    .action(({ format }: Flags) => {
      const { items } = list();
      print(
        items.filter((item) => isReady(item, items)),
        format,
        'No ready tasks',
      );
    });
  verb('show <id>').action((id: string, { format }: Flags) => {
    const item = list().find(id);
    const blockers = item.blocked_by.length > 0 && `Blocked by: ${item.blocked_by.join(', ')}`;
    print(item, format, paragraphs(itemLine(item), item.description, blockers));
  });
  for (const [name, [status, done]] of Object.entries(MOVES)) {
    verb(`${name} <id>`).action((id: string, { format }: Flags) => {
      const item = list().move(id, status);
      print(item, format, `${done} task: ${item.id} - ${item.title}`);
    });
  }
}

/** In the default format, `text` is printed for a single item or an empty list. */
function print(found: WorkItem | WorkItem[], format: string | undefined, text: string): void {
  if (format === 'json') sayJson(found);
  else if (format === 'quiet') for (const { id } of [found].flat()) say('result', id);
  else say('result', (Array.isArray(found) && found.map(itemLine).join('\n')) || text);
}
