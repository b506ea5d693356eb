import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { controlRun } from '../../features/control/control-run.ts';
import { readStatusOf } from '../../features/status/project-status.ts';
import { listed } from '../../formats/wording.ts';
import { findRunOrNull, isLive } from '../../journal/find-runs.ts';
import { type SubscribedRun, subscribedRuns } from '../../run/bot/subscribed-runs.ts';
import { projectName } from '../../run/notify/notifications.ts';
import type { Connection } from './connection.ts';
import { answerQuestion, askedAt, openQuestions } from './questions.ts';
import { runTag, statusText } from './status.ts';

export const COMMANDS = [
  { command: 'status', description: 'show the state of the run and the plan' },
  { command: 'answer', description: 'answer a task, as in /answer T3 Use Postgres' },
  { command: 'steer', description: 'put some guidance in the next brief' },
  { command: 'pause', description: 'start nothing new for now' },
  { command: 'resume', description: 'go on after a pause' },
  { command: 'stop', description: 'end the run after the current task, or at once with /stop now' },
];

export const HELP = [
  'To answer a question, reply to its message.',
  ...COMMANDS.map(({ command, description }) => `/${command}: ${description}`),
].join('\n');

const NO_RUN = 'No run is under way.';

/** A message from the paired chat. */
interface ChatMessage {
  text: string;
  sentAt: number;
  /** The id of the message that it replies to. */
  repliesTo?: number;
}

/** `home` is the daemon's project, which /status reports on even when it has no live run. */
export interface CommandContext extends Pick<Connection, 'bot' | 'botState'> {
  session: Session;
  home: string | null;
}

/** A reply that may contain an agent's words is sent as a quoted block. */
export type Reply = string | { quoted: string };

/** Does what a message asks, and returns the reply. */
export async function handleMessage({ text, sentAt, repliesTo }: ChatMessage, context: CommandContext): Promise<Reply> {
  const [, word = '', rest = ''] = /^\/(\w+)(?:@\w+)?(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
  const command = word.toLowerCase();
  const live = subscribedRuns(context.bot).filter(isLive);
  switch (command) {
    case 'status':
      return { quoted: statuses(live, context).join('\n\n') || NO_RUN };
    case 'answer':
      return answerTask(rest, sentAt, live, context);
    case 'steer':
    case 'pause':
    case 'resume':
    case 'stop': {
      const { run, words } = targetRun(live, rest, command);
      if (run && sentAt < run.startedAt) return `That /${command} is from before this run began, so it is ignored.`;
      if (!run) return NO_RUN;
      const result = await controlRun({ ...context.session, cwd: run.root }, controlMessage(command, words), run.id);
      return `${projectName(run.root)}: ${result}`;
    }
    default:
      return repliesTo === undefined ? HELP : answerReply(repliesTo, text, context);
  }
}

function statuses(live: SubscribedRun[], { home, session }: CommandContext): string[] {
  const all = live.map((run) => readStatusOf({ ...session, cwd: run.root }, run));
  if (home) {
    const where = { ...session, cwd: home };
    const run = findRunOrNull(where);
    if (!live.some(({ id }) => id === run?.id)) all.push(readStatusOf(where, run));
  }
  return all.map(statusText);
}

/** The run that the first word names, or else the only one. */
function targetRun(live: SubscribedRun[], rest: string, command: string): { run?: SubscribedRun; words: string } {
  const [first, words] = firstWord(rest);
  const named = live.find((run) => runTag(run) === first.toLowerCase());
  if (named) return { run: named, words };
  if (live.length < 2) return { run: live[0], words: rest };
  const choices = live.map((run) => `/${command} ${runTag(run)} ${rest}`.trim() + `  (${projectName(run.root)})`);
  throw new UserError('Several runs are live. Name one:', choices.join('\n'));
}

function controlMessage(kind: 'steer' | 'pause' | 'resume' | 'stop', words: string): Parameters<typeof controlRun>[1] {
  if (kind === 'steer') return { kind, text: words, keep: false };
  // A phone turns two hyphens into a dash.
  const now = kind === 'stop' && /^[-—]*now$/i.test(words);
  if (words && !now) throw new UserError(`No live run is called "${words}".`, '/status names them.');
  return kind === 'stop' ? { kind, now } : { kind };
}

async function answerTask(
  rest: string,
  sentAt: number,
  live: SubscribedRun[],
  context: CommandContext,
): Promise<string> {
  const { home, botState, session } = context;
  const [first, others] = firstWord(rest);
  const named = live.find((run) => runTag(run) === first.toLowerCase());
  const [id, text] = named ? firstWord(others) : [first, others];
  if (!text) return 'Give the task and the answer, as in /answer T3 Use Postgres';
  const roots = [...live, ...botState.questions].map(({ root }) => root).concat(home ?? []);
  const open = openQuestions(named ? [named.root] : roots, id, session.env).filter(
    ({ root }) => !named || root === named.root,
  );
  const [question] = open;
  if (!question) return `${id} has no open question. /status lists those that are open.`;
  const projects = listed(open.map(({ root }) => projectName(root)));
  if (open.length > 1) return `${id} has a question in each of ${projects}. Reply to the message of the one you mean.`;
  // A message's date is in whole seconds.
  if (Math.floor(sentAt / 1000) < Math.floor(askedAt(question, session.env) / 1000))
    return `That /answer is from before ${id} asked its question, so it is ignored.`;
  return `${projects}: ${await answerQuestion(session, question, text)}`;
}

async function answerReply(messageId: number, text: string, { botState, session }: CommandContext): Promise<string> {
  const question = botState.questions.findLast((sent) => sent.messageId === messageId);
  if (!question) return `That message is not a question that I know of.\n${HELP}`;
  const newest = botState.questions.findLast(
    ({ root, plan, taskId }) => root === question.root && plan === question.plan && taskId === question.taskId,
  );
  const result = await answerQuestion(session, question, text, { isNewest: newest === question });
  return `${projectName(question.root)}: ${result}`;
}

function firstWord(text: string): [string, string] {
  const [, first = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  return [first, rest];
}
