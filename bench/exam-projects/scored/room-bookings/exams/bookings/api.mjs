import { isDeepStrictEqual } from 'node:util';

export const show = JSON.stringify;

export function check(ok, did, expected, came) {
  if (!ok) throw new Error(`Did: ${did}\nExpected: ${expected}\nGot: ${came}`);
}

export const same = (did, came, expected) => check(isDeepStrictEqual(came, expected), did, show(expected), show(came));

// Sends one request. A string body goes as it is, and any other as JSON.
export async function send(method, path, body) {
  if (typeof body !== 'string') body = show(body);
  const did = `${method} ${path} ${body ?? ''}`.trim();
  const headers = body === undefined ? {} : { 'content-type': 'application/json' };
  try {
    const response = await fetch(new URL(path, process.env.URL), { method, headers, body, signal: AbortSignal.timeout(10000) });
    return { did, status: response.status, text: await response.text() };
  } catch (error) {
    check(false, did, 'an answer', error.cause?.message ?? error.message);
  }
}

// Checks the status of an answer, and the form of an error. Gives the JSON.
export function answers(status, answer, context) {
  const did = context ? `${answer.did} (${context})` : answer.did;
  const came = `${answer.status} ${answer.text}`;
  check(answer.status === status, did, `status ${status}`, came);
  if (status === 204) return;
  let json;
  try {
    json = JSON.parse(answer.text);
  } catch {
    check(false, did, 'a JSON body', came);
  }
  if (status >= 400) check(typeof json?.error === 'string', did, '{ "error": "..." }', came);
  return json;
}

// '09:00' and '09:00:01' are on 1 March 2025. A full time is left alone.
const at = (time) => (time.includes('T') ? time : `2025-03-01T${time.padEnd(8, ':00')}Z`);
export const slot = (room, start, end, title = 'Meeting') => ({ room, title, start: at(start), end: at(end) });
export const pathOf = ({ id }) => `/bookings/${encodeURIComponent(id)}`;
export const roomPath = (room) => `/bookings?room=${encodeURIComponent(room)}`;

export const post = async (status, body, context) => answers(status, await send('POST', '/bookings', body), context);
export const get = async (status, path, context) => answers(status, await send('GET', path), context);
export const cancel = async (status, booking, context) => answers(status, await send('DELETE', pathOf(booking)), context);
export const book = (...args) => post(201, slot(...args));

export async function gives(path, expected, context) {
  same(`GET ${path} (${context})`, await get(200, path, context), expected);
}

// As gives, for a list whose order is not the point.
export async function holds(path, expected, context) {
  const list = await get(200, path, context);
  check(Array.isArray(list), `GET ${path}`, 'an array', show(list));
  const byId = (bookings) => bookings.toSorted((a, b) => String(a.id).localeCompare(String(b.id)));
  same(`GET ${path} (${context}; in any order)`, byId(list), byId(expected));
}

export const oddRooms = ['Board room', 'R&D #2 / 50% + more?', 'Salle été 会議室 🙂', '101', 'constructor', '__proto__'];
