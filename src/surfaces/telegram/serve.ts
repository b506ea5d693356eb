import type { Bot } from '../../config/bot.ts';
import type { Session } from '../../config/session.ts';
import { isLive } from '../../journal/find-runs.ts';
import { type LockedBotState, lockBotState } from '../../run/bot/state.ts';
import { subscribedRuns, subscribeLiveRuns } from '../../run/bot/subscribed-runs.ts';
import { announce } from './announce.ts';
import { Client, pause } from './client.ts';
import { listen } from './listen.ts';

const POLL_MS = 200;
const FIND_RUNS_MS = 2000;
const GRACE_MS = 3000;
/** How long to keep trying after a run has ended. Unsent messages then wait for the next process that polls. */
const LINGER_MS = 60_000;

interface ServeOptions {
  home: string | null;
  /** Called at every poll. Serving ends once it returns `false`. */
  shouldContinue(): boolean;
}

/** Serves the chat until the run's final message has been sent. */
export function serveForRun(bot: Bot, session: Session, runId: string): Promise<void> {
  let liveAt = Date.now();
  return serve(bot, session, {
    home: null,
    shouldContinue() {
      const run = subscribedRuns(bot).find(({ id }) => id === runId);
      if (run && isLive(run)) liveAt = Date.now();
      return run !== undefined && Date.now() - liveAt < LINGER_MS;
    },
  });
}

/** Serves the chat until the session is interrupted. */
export function serveProject(bot: Bot, session: Session, home: string): Promise<void> {
  let searchedAt = 0;
  return serve(bot, session, {
    home,
    shouldContinue() {
      if (Date.now() - searchedAt < FIND_RUNS_MS) return true;
      searchedAt = Date.now();
      subscribeLiveRuns(bot, { cwd: home, env: session.env });
      return true;
    },
  });
}

/** One process has the bot's lock and serves every run. The others wait, and one takes over when it exits. */
async function serve(bot: Bot, session: Session, options: ServeOptions): Promise<void> {
  let holder: number | undefined;
  while (!session.signal.aborted && options.shouldContinue()) {
    const botState = await lockBotState(bot);
    if (!('heldBy' in botState))
      return serveWithLock(bot, botState, session, options).finally(() => botState.release());
    if (holder !== botState.heldBy)
      session.view.say('note', `Process ${botState.heldBy} has the bot. This one is next.`);
    holder = botState.heldBy;
    await pause(POLL_MS, session.signal);
  }
}

async function serveWithLock(
  bot: Bot,
  botState: LockedBotState,
  session: Session,
  options: ServeOptions,
): Promise<void> {
  const [ending, ended] = [new AbortController(), new AbortController()];
  const connection = { bot, botState, client: new Client(bot, botState), ending: ending.signal, ended: ended.signal };
  const jobs = new Map<string, Promise<void>>();
  const faults: unknown[] = [];
  const start = (name: string, job: Promise<void>) =>
    jobs.set(
      name,
      job.catch((error: unknown) => void faults.push(error)).finally(() => jobs.delete(name)),
    );
  session.view.say('note', 'Listening to the paired chat. Ctrl+C ends this.');
  start('chat', listen(connection, { bot, botState, session, home: options.home }));
  try {
    let lastWarning: string | null = null;
    while (!session.signal.aborted && faults.length === 0 && options.shouldContinue()) {
      for (const run of subscribedRuns(bot)) if (!jobs.has(run.id)) start(run.id, announce(run, connection));
      await pause(POLL_MS, session.signal);
      if (botState.trouble && botState.trouble !== lastWarning) session.view.say('warning', botState.trouble);
      lastWarning = botState.trouble ?? lastWarning;
    }
  } finally {
    ending.abort();
    const timer = setTimeout(() => ended.abort(), GRACE_MS);
    await Promise.all(jobs.values());
    clearTimeout(timer);
  }
  if (faults.length > 0) throw faults[0];
}
