import { isDeepStrictEqual } from 'node:util';

const history = [];

// Passes if `actual` is any of the allowed values.
export function check(what, actual, ...allowed) {
  if (allowed.some((value) => isDeepStrictEqual(actual, value))) return;
  console.log(`FAILED: ${what}`);
  console.log(`expected: ${allowed.map((value) => JSON.stringify(value)).join(' or ')}`);
  console.log(`got: ${JSON.stringify(actual)}`);
  console.log(`last requests:\n${history.slice(-8).join('\n')}`);
  process.exit(1);
}

// A string body is sent as it is, any other as JSON.
export async function send(method, path, body) {
  const raw = typeof body === 'string' ? body : JSON.stringify(body);
  const request = `${method} ${path} ${raw ?? ''}`.trim();
  const headers = raw === undefined ? {} : { 'content-type': 'application/json' };
  try {
    const response = await fetch(new URL(path, process.env.URL), { method, headers, body: raw });
    const text = await response.text();
    history.push(`  ${request} -> ${response.status} ${text}`);
    return { request, status: response.status, text };
  } catch (error) {
    check(request, String(error.cause ?? error), 'an HTTP answer');
  }
}

export async function answers(status, method, path, body) {
  const answer = await send(method, path, body);
  check(`status of ${answer.request}`, answer.status, status);
  return answer;
}

function json({ request, text }) {
  try {
    return JSON.parse(text);
  } catch {
    check(`body of ${request}`, text, 'JSON');
  }
}

export const path = (poll) => `/polls/${encodeURIComponent(poll.id)}`;
export const create = async (options, question = 'Lunch?') =>
  json(await answers(201, 'POST', '/polls', { question, options }));
export const get = async (poll) => json(await answers(200, 'GET', path(poll)));
export const vote = (poll, voter, option, status = 200) =>
  answers(status, 'POST', `${path(poll)}/votes`, { voter, option });
// The spec gives no status or body for closing.
export const close = (poll) => send('POST', `${path(poll)}/close`);
export const column = (poll, field) => poll.results?.map((result) => result[field]);

export async function checkVotes(what, poll, expected) {
  check(`votes ${what}`, column(await get(poll), 'votes'), expected);
}
