import type { Bot } from '../../config/bot.ts';
import type { Session } from '../../config/session.ts';
import { isLive } from '../../journal/find-runs.ts';
import { type LockedBotState, lockBotState } from '../../run/bot/state.ts';
import { subscribedRuns, subscribeLiveRuns } from '../../run/bot/subscribed-runs.ts';
import { announce } from './announce.ts';
import { Client, pause } from './client.ts';
import { listen } from './listen.ts';

const LOOK_EVERY_MS = 200;
const LOOK_FOR_RUNS_MS = 2000;
const GRACE_MS = 3000;
/** After that, what is left to tell of a run waits for the next process that holds the bot. */
const LINGER_MS = 60_000;

interface Shift {
  home: string | null;
  /** Asked at every look. */
  goesOn(): boolean;
}

/** Serves the chat until the last word of a run is out. */
export function serveForRun(bot: Bot, session: Session, runId: string): Promise<void> {
  let liveAt = Date.now();
  return serve(bot, session, {
    home: null,
    goesOn() {
      const run = subscribedRuns(bot).find(({ id }) => id === runId);
      if (run && isLive(run)) liveAt = Date.now();
      return run !== undefined && Date.now() - liveAt < LINGER_MS;
    },
  });
}

/** Serves the chat until the session is interrupted. */
export function serveProject(bot: Bot, session: Session, home: string): Promise<void> {
  let lookedAt = 0;
  return serve(bot, session, {
    home,
    goesOn() {
      if (Date.now() - lookedAt < LOOK_FOR_RUNS_MS) return true;
      lookedAt = Date.now();
      subscribeLiveRuns(bot, { cwd: home, env: session.env });
      return true;
    },
  });
}

/** One process holds the bot and serves every run. The others wait, and one takes over when it goes. */
async function serve(bot: Bot, session: Session, shift: Shift): Promise<void> {
  let holder: number | undefined;
  while (!session.signal.aborted && shift.goesOn()) {
    const botState = await lockBotState(bot);
    if (!('heldBy' in botState)) return hold(bot, botState, session, shift).finally(() => botState.release());
    if (holder !== botState.heldBy)
      session.view.say('note', `Process ${botState.heldBy} has the bot. This one is next.`);
    holder = botState.heldBy;
    await pause(LOOK_EVERY_MS, session.signal);
  }
}

async function hold(bot: Bot, botState: LockedBotState, session: Session, shift: Shift): Promise<void> {
  const [ending, ended] = [new AbortController(), new AbortController()];
  const line = { bot, botState, client: new Client(bot, botState), ending: ending.signal, ended: ended.signal };
  const jobs = new Map<string, Promise<void>>();
  const faults: unknown[] = [];
  const start = (name: string, job: Promise<void>) =>
    jobs.set(
      name,
      job.catch((error: unknown) => void faults.push(error)).finally(() => jobs.delete(name)),
    );
  session.view.say('note', 'Listening to the paired chat. Ctrl+C ends this.');
  start('chat', listen(line, { bot, botState, session, home: shift.home }));
  try {
    let told: string | null = null;
    while (!session.signal.aborted && faults.length === 0 && shift.goesOn()) {
      for (const run of subscribedRuns(bot)) if (!jobs.has(run.id)) start(run.id, announce(run, line));
      await pause(LOOK_EVERY_MS, session.signal);
      if (botState.trouble && botState.trouble !== told) session.view.say('warning', botState.trouble);
      told = botState.trouble ?? told;
    }
  } finally {
    ending.abort();
    const timer = setTimeout(() => ended.abort(), GRACE_MS);
    await Promise.all(jobs.values());
    clearTimeout(timer);
  }
  if (faults.length > 0) throw faults[0];
}
