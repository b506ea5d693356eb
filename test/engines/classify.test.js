import { expect, test } from 'vitest';
import { classify } from '../../src/engines/classify.ts';
import { resetTimeIn } from '../../src/engines/reset-time.ts';

const local = (...parts) => new Date(...parts).getTime();
const NOW = local(2027, 11, 30, 14, 30, 20);

test.each([
  ['try again at 6:05 PM.', local(2027, 11, 30, 18, 6)],
  ['try again at 12:00 AM.', local(2027, 11, 31, 0, 1)],
  ['try again at 2:30 PM.', local(2027, 11, 30, 14, 31)],
  ['try again at 2:29 PM.', local(2027, 11, 30, 14, 30)],
  ['try again at 19:15', local(2027, 11, 30, 19, 16)],
  ['try again at Jan 2nd, 2028 10:46 AM.', local(2028, 0, 2, 10, 47)],
  ['resets Jan 5, 4am', local(2028, 0, 5, 4, 1)],
  ['resets 5pm (Nowhere/Known)', local(2027, 11, 30, 17, 1)],
  ['resets Mar 14, 2028, 4:39am (America/New_York)', Date.UTC(2028, 2, 14, 8, 40)],
  ['resets Jan 5, 4:39am (Asia/Kolkata)', Date.UTC(2028, 0, 4, 23, 10)],
  ['Try again in 2 days 3 hours 5 minutes.', NOW + (51 * 60 + 5) * 60_000],
  ['Please try again in 1m30.5s.', NOW + 90_500],
  ['Please try again in 250ms.', NOW + 250],
  ['spend limit reached (daily; resets 2028-01-09 00:00 UTC)', Date.UTC(2028, 0, 9, 0, 1)],
  ['usage limit reached|1900000000', 1_900_000_000_000],
  ['try again in a moment', undefined],
  ['try again later', undefined],
])('the reset in %j', (message, time) => {
  expect(resetTimeIn(message, NOW)).toBe(time);
});

test.each([
  [{ message: 'Your access token could not be refreshed. Please log out and sign in again.' }, 'login'],
  [{ message: 'unexpected status 402 Payment Required' }, 'credit'],
  [{ message: 'Your credit balance is too low.', status: 400 }, 'credit'],
  [{ message: "The 'o1' model is not supported when using Codex with a ChatGPT account." }, 'unknown-model'],
  [{ message: "You've hit your rate limit.", status: 429 }, 'overload'],
  [{ message: 'Rate limit reached. Please try again in 20s.', status: 429 }, 'overload'],
  [{ message: 'Rate limit reached. Please try again in 2h.', status: 429 }, 'usage-limit'],
  [{ message: 'TypeError at cli.js:500:429' }, 'crash'],
])('%j is %s', (error, kind) => {
  expect(classify(error).kind).toBe(kind);
});
