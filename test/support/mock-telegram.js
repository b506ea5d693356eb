import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';

export const TOKEN = '424242:AAH-made_up_0123456789abcdefGHIJK';
export const OWNER = 7001;

/**
 * The Bot API on loopback, as far as vralphy uses it. Like the real one, it keeps an update until a later offset
 * confirms it, and ends a long poll with 409 when another begins.
 */
export async function mockTelegram(atEnd = onTestFinished) {
  let updates = [];
  let waiting = null;
  let lastId = 0;
  const ok = (response, result) => response.end(JSON.stringify({ ok: true, result }));
  const refuse = (response, code, description, parameters) =>
    response.writeHead(code).end(JSON.stringify({ ok: false, error_code: code, description, parameters }));

  const methods = {
    getMe: (_, response) => ok(response, { id: 424242, is_bot: true, username: 'night_bot' }),
    setMyCommands: (_, response) => ok(response, true),
    sendMessage(body, response) {
      if (!body.text || body.text.length > 4096) return refuse(response, 400, 'Bad Request: message is too long');
      self.sent.push({ ...body, message_id: ++lastId });
      ok(response, self.sent.at(-1));
    },
    getUpdates({ offset = 0, timeout }, response) {
      if (waiting) refuse(waiting, 409, 'Conflict: terminated by other getUpdates request');
      self.conflicts += waiting ? 1 : 0;
      waiting = null;
      updates = updates.filter((update) => update.update_id >= offset);
      if (updates.length > 0 || !timeout) return ok(response, updates);
      waiting = response.on('close', () => {
        if (waiting === response) waiting = null;
      });
    },
  };

  async function answer(request, response) {
    const [, token, method] = /^\/bot(.*)\/(\w+)$/.exec(request.url);
    const body = await json(request).catch(() => ({}));
    if (self.fault?.(method, { response, refuse: (...args) => refuse(response, ...args) })) return;
    if (token === TOKEN) methods[method](body, response);
    else refuse(response, 401, 'Unauthorized');
  }
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());
  const apiRoot = `http://127.0.0.1:${server.address().port}`;

  const self = {
    apiRoot,
    env: { VRALPHY_TELEGRAM_TOKEN: TOKEN, VRALPHY_TELEGRAM_CHAT: String(OWNER), VRALPHY_TELEGRAM_API_ROOT: apiRoot },
    sent: [],
    conflicts: 0,
    /** Takes a request over by returning something truthy. */
    fault: null,
    untilPolled: () => expect.poll(() => waiting !== null).toBe(true),
    write(text, { chat = OWNER, type = 'private', replyTo, date = Math.floor(Date.now() / 1000) } = {}) {
      const message = { message_id: ++lastId, date, text, chat: { id: chat, type }, reply_to_message: replyTo };
      updates.push({ update_id: lastId, message });
      if (waiting) ok(waiting, updates);
      waiting = null;
      return message;
    },
    async heard(isIt) {
      const find = () => self.sent.find(isIt instanceof RegExp ? ({ text }) => isIt.test(text) : isIt);
      await expect.poll(find).toBeDefined();
      return find();
    },
    replyTo: async ({ message_id: id }) => (await self.heard((sent) => sent.reply_parameters?.message_id === id)).text,
    tell: (text, options) => self.replyTo(self.write(text, options)),
  };
  return self;
}
