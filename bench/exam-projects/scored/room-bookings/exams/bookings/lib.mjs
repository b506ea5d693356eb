import { appendFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

export const logFile = `${process.env.VRALPHY_EXAM_DATA}/exam-requests.log`;
export const log = (line) => appendFileSync(logFile, `${line}\n`);
const json = JSON.stringify;

export function same(what, came, expected) {
  if (!isDeepStrictEqual(came, expected)) {
    throw new Error(`${what}\n  expected: ${json(expected)}\n  came:     ${json(came)}`);
  }
}

// A string is sent as it is, anything else as JSON.
export async function call(method, path, data) {
  const sent = typeof data === 'string' ? data : json(data);
  const request = `${method} ${path} ${sent ?? ''}`.trim();
  const headers = sent === undefined ? {} : { 'content-type': 'application/json' };
  const response = await fetch(new URL(path, process.env.URL), { method, headers, body: sent }).catch((error) => {
    throw new Error(`${request}\n  expected: an answer\n  came:     ${error.cause ?? error}`);
  });
  const text = await response.text();
  log(`${request} -> ${response.status} ${text}`);
  let body = text;
  try {
    body = JSON.parse(text);
  } catch {
    // Not JSON: the text is compared instead.
  }
  return { request, status: response.status, body };
}

// Demands a status, and { error: "..." } with an error status. Returns the body.
export async function answers(status, method, path, data) {
  const came = await call(method, path, data);
  same(`${came.request}: status`, came.status, status);
  if (status >= 400) same(`${came.request}: type of the "error" field`, typeof came.body?.error, 'string');
  return came.body;
}

// '09:00' and '09:00:01' are times on 2025-03-01. A full time is left as it is.
const at = (time) => (time.includes('T') ? time : `2025-03-01T${time.padEnd(8, ':00')}Z`);
export const slot = (start, end, room = 'Atlas', title = 'Planning') => ({ room, title, start: at(start), end: at(end) });

export const pathOf = (booking) => `/bookings/${encodeURIComponent(booking.id)}`;
export const roomPath = (room) => `/bookings?room=${encodeURIComponent(room)}`;
export const refused = (status, data) => answers(status, 'POST', '/bookings', data);
export const cancel = (booking) => answers(204, 'DELETE', pathOf(booking));

const fields = (booking) => {
  const { id, room, title, start, end } = booking ?? {};
  return { id, room, title, start, end };
};

export async function book(data) {
  const body = await answers(201, 'POST', '/bookings', data);
  same(`POST /bookings ${json(data)}: the answer has an id`, (body?.id ?? '') !== '', true);
  same(`POST /bookings ${json(data)}: the booking`, fields(body), { ...data, id: body.id });
  return fields(body);
}

export async function givesBack(booking) {
  same(`GET ${pathOf(booking)}`, fields(await answers(200, 'GET', pathOf(booking))), booking);
}

export async function list(path = '/bookings') {
  const body = await answers(200, 'GET', path);
  same(`GET ${path}: is an array`, Array.isArray(body), true);
  return body.map(fields);
}

export const lists = async (path, expected) => same(`GET ${path}`, await list(path), expected);

// For the criteria that are not about order.
export async function holds(expected, path = '/bookings') {
  const sorted = (bookings) => bookings.toSorted((a, b) => json(a).localeCompare(json(b)));
  same(`GET ${path}, in any order`, sorted(await list(path)), sorted(expected));
}
