import { setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Message, Update } from 'grammy/types';
// grammy's web build uses Node's own fetch. Its default build brings a fetch that fails once it is bundled.
import { Api, GrammyError, HttpError } from 'grammy/web';
import type { Bot } from '../../config/bot.ts';
import { codeOf, EXIT, UserError } from '../../errors.ts';
import { gist } from '../../formats/wording.ts';
import type { BotState } from '../../run/bot/state.ts';
import { CONNECT_ATTEMPT_MS } from '../../system/post.ts';

/** In UTF-16 units, which is never less than Telegram counts. */
const LONGEST_MESSAGE = 4096;
export const LONG_POLL_SECONDS = 25;

const NEVER_ARRIVED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/;
const FIXES: Record<number, string> = {
  401: 'The token is wrong or revoked. Get one from @BotFather, and run: vralphy bot onboard',
  403: 'Unblock the bot in Telegram.',
  409: 'Another machine or a webhook takes the messages of this bot. Use one bot for each machine.',
};

type RequestState = Pick<BotState, 'quietUntil' | 'trouble'> & { save?(): void };
type Extras = NonNullable<Parameters<Api['sendMessage']>[2]>;
/** grammy types its signals after a polyfill. */
type Signal = Parameters<Api['getMe']>[0];

/** A failed request. It keeps nothing of grammy's error, which contains the token. */
export class TelegramError extends UserError {
  /** It surely had no effect, and may work later. */
  readonly mayRepeat: boolean;

  constructor(message: string, fix: string, mayRepeat: boolean) {
    super(message, fix, EXIT.failed);
    this.mayRepeat = mayRepeat;
  }
}

/** The Bot API. Each request first waits out the last `retry_after`, and is repeated if it meets a new one. */
export class Client {
  readonly #api: Api;
  readonly #bot: Bot;
  readonly #state: RequestState;

  constructor(bot: Bot, state: RequestState) {
    setDefaultAutoSelectFamilyAttemptTimeout(CONNECT_ATTEMPT_MS);
    this.#api = new Api(bot.token, { apiRoot: bot.apiRoot, timeoutSeconds: LONG_POLL_SECONDS + 10 });
    this.#bot = bot;
    this.#state = state;
  }

  async username(signal: AbortSignal): Promise<string> {
    return (await this.#call((api, abort) => api.getMe(abort), signal)).username;
  }

  updates(offset: number | undefined, timeout: number, signal: AbortSignal): Promise<Update[]> {
    return this.#call((api, abort) => api.getUpdates({ offset, timeout, allowed_updates: ['message'] }, abort), signal);
  }

  /** As plain text: no parse mode is ever set. */
  send(text: string, signal: AbortSignal, extras: Extras = {}): Promise<Message> {
    const plain = { ...extras, link_preview_options: { is_disabled: true } };
    return this.#call((api, abort) => api.sendMessage(Number(this.#bot.chat), text, plain, abort), signal);
  }

  async setCommands(commands: { command: string; description: string }[], signal: AbortSignal): Promise<void> {
    await this.#call((api, abort) => api.setMyCommands(commands, {}, abort), signal);
  }

  async #call<Result>(request: (api: Api, abort: Signal) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const state = this.#state;
    for (;;) {
      while (state.quietUntil > Date.now() && !signal.aborted) await pause(state.quietUntil - Date.now(), signal);
      if (signal.aborted) throw new TelegramError('Telegram did not answer in time.', 'Try again later.', true);
      try {
        const result = await request(this.#api, signal as Signal);
        if (state.trouble) this.#recordTrouble(null);
        return result;
      } catch (error) {
        const isTooSoon = error instanceof GrammyError && error.error_code === 429;
        const failure = failureOf(error, this.#bot.token);
        if (isTooSoon) state.quietUntil = Date.now() + (error.parameters.retry_after || 1) * 1000;
        if (!signal.aborted) this.#recordTrouble(failure.message);
        if (!isTooSoon) throw failure;
      }
    }
  }

  #recordTrouble(trouble: string | null): void {
    this.#state.trouble = trouble;
    this.#state.save?.();
  }
}

/** Resolves early on abort. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** A text in as many messages as it takes, cut at line ends where it can be, and never inside a character. */
export function inParts(text: string): string[] {
  if (text.length <= LONGEST_MESSAGE) return text.trim() ? [text] : [];
  const room = text.slice(0, LONGEST_MESSAGE).replace(/[\uD800-\uDBFF]$/, '');
  const end = room.lastIndexOf('\n') + 1 || room.length;
  return [...inParts(text.slice(0, end)), ...inParts(text.slice(end))];
}

function failureOf(error: unknown, token: string): TelegramError {
  if (error instanceof GrammyError) {
    const { error_code: code, description } = error;
    const why = gist(description.replaceAll(token.replace(/^\d+:/, ''), '…'), 200);
    const fix = FIXES[code] ?? 'See vralphy bot status.';
    return new TelegramError(`Telegram refused a request (${code} ${why}).`, fix, code >= 500);
  }
  const cause = error instanceof HttpError ? error.error : error;
  // A gateway's error page.
  const isPage = cause instanceof SyntaxError;
  const code = isPage ? 'an error page' : (codeOf(cause instanceof Error && cause.cause) ?? 'no answer');
  const mayRepeat = isPage || NEVER_ARRIVED.test(code);
  return new TelegramError(`Telegram cannot be reached (${code}).`, 'Check the network, and try again.', mayRepeat);
}
