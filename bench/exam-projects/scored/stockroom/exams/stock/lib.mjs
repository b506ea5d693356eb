import { isDeepStrictEqual } from 'node:util';

const done = [];
export const token = process.env.API_TOKEN ?? 'dev';

// Sends the right token, unless it is a GET. A header set to null is left out; a string body goes as it is.
export async function call(method, path, body, extra = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const headers = {
    'Content-Type': text === undefined ? null : 'application/json',
    Authorization: method === 'GET' ? null : `Bearer ${token}`,
    ...extra,
  };
  const step = `${method} ${path} ${text ?? ''} ${Object.keys(extra).length ? JSON.stringify(extra) : ''}`.trim();
  try {
    const res = await fetch(process.env.URL + path, {
      method,
      body: text,
      headers: Object.entries(headers).filter(([, value]) => value !== null),
    });
    const answer = await res.text();
    done.push(`${step} -> ${res.status} ${answer.slice(0, 160)}`);
    const json = await new Response(answer).json().catch(() => undefined);
    return { step, status: res.status, body: json };
  } catch (error) {
    fail(step, 'an answer', error.message);
  }
}

function fail(what, expected, got) {
  console.log(`Checked: ${what}\nExpected: ${JSON.stringify(expected)}\nGot: ${JSON.stringify(got)}`);
  console.log(`Last requests, on a fresh server:\n  ${done.slice(-15).join('\n  ')}`);
  process.exit(1);
}

export function same(what, got, expected) {
  if (!isDeepStrictEqual(got, expected)) fail(what, expected, got);
}

export async function answers(status, request) {
  const res = await request;
  same(`status of ${res.step}`, res.status, status);
  return res.body;
}

export const get = (path) => call('GET', path);
export const put = (sku, body, headers) => call('PUT', `/products/${sku}`, body, headers);
export const create = (sku, stock, priceCents = 100) => answers(201, put(sku, { name: 'Item', priceCents, stock }));
// Lines are written as [sku, quantity].
export const order = (lines, headers) =>
  call('POST', '/orders', { lines: lines.map(([sku, quantity]) => ({ sku, quantity })) }, headers);
export const cancel = (id, headers) => call('POST', `/orders/${id}/cancel`, undefined, headers);

// The fields that the spec names; others are allowed.
export const productOf = (p) => ({ sku: p?.sku, name: p?.name, priceCents: p?.priceCents, stock: p?.stock });
export const linesOf = (o) => o?.lines?.map((line) => [line.sku, line.quantity]).sort();

export async function productIs(sku, fields) {
  same(`product ${sku}`, productOf(await answers(200, get(`/products/${sku}`))), { sku, ...fields });
}

export async function stockIs(expected) {
  const got = {};
  for (const sku of Object.keys(expected)) got[sku] = (await answers(200, get(`/products/${sku}`)))?.stock;
  same('stock after the requests below', got, expected);
}

export const run = (scenarios) => scenarios[process.argv[2]]();
