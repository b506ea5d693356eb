import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { usableBot } from '../../../src/config/bot.ts';
import { Client, inParts } from '../../../src/surfaces/telegram/client.ts';
import { mockTelegram, OWNER, TOKEN } from '../../support/mock-telegram.js';

const { signal } = new AbortController();

async function connected() {
  const telegram = await mockTelegram();
  const records = { quietUntil: 0, trouble: null };
  const client = new Client({ token: TOKEN, chat: String(OWNER), apiRoot: telegram.apiRoot }, records);
  return { telegram, records, client };
}

test('a long text goes in whole characters, in parts that fit', () => {
  const piece = fc.tuple(fc.constantFrom('a', '😀', 'line\n'), fc.integer({ min: 1, max: 5000 }));
  const property = fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
    const text = pieces.map(([unit, count]) => unit.repeat(count)).join('');
    const parts = inParts(text);
    expect(parts.join('')).toBe(text);
    expect(parts.filter((part) => part.length > 4096 || !part.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test('no request is made before retry_after is over', async () => {
  const { telegram, records, client } = await connected();
  const early = [];
  telegram.fault = (_, { refuse }) => {
    early.push(Date.now() < records.quietUntil);
    return early.length === 1 && refuse(429, 'Too Many Requests', { retry_after: 0.3 });
  };
  await client.send('Hello', signal);
  expect(early).toEqual([false, false]);
  expect(records).toEqual({ quietUntil: expect.toSatisfy((at) => at > 0), trouble: null });
  expect(telegram.sent).toHaveLength(1);
});

test.each([
  ['a dropped connection', ({ response }) => response.destroy(), false],
  ["a gateway's page", ({ response }) => response.writeHead(502).end('<html>'), true],
  ['a server error', ({ refuse }) => refuse(500, 'Internal'), true],
  ['a refusal that quotes the URL', ({ refuse }) => refuse(404, `No /bot${TOKEN}/x`), false],
])('%s leaves the token out, and says whether to repeat', async (_, fault, mayRepeat) => {
  const { telegram, records, client } = await connected();
  telegram.fault = (__, request) => fault(request);
  const error = await client.send('Hello', signal).catch((thrown) => thrown);
  expect(error.mayRepeat).toBe(mayRepeat);
  expect(inspect([error, records], { depth: null })).not.toContain(TOKEN.split(':')[1]);
});

test.each([
  [{ token: 'nonsense' }, 'not a bot token'],
  [{ chat: '@me' }, "not a chat's number"],
  [{ apiRoot: 'http://example.invalid' }, 'must start with https://'],
])('refuses the settings %j', (wrong, message) => {
  expect(() => usableBot({ token: TOKEN, chat: '1', apiRoot: '', ...wrong }, { HOME: '/nowhere' })).toThrow(message);
});
