import { isDeepStrictEqual } from 'node:util';

export const token = process.env.API_TOKEN;
const steps = [];

// Sends a request with the right token, unless it is a GET. A null header is left out.
// A string body is sent as it is.
export async function call(method, path, body, extra = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const headers = Object.entries({
    Authorization: method === 'GET' ? null : `Bearer ${token}`,
    'Content-Type': text === undefined ? null : 'application/json',
    ...extra,
  }).filter(([, value]) => value !== null);
  const shown = Object.keys(extra).length ? JSON.stringify(extra) : '';
  const request = [method, path, text, shown].filter(Boolean).join(' ');
  let response, answer;
  try {
    response = await fetch(new URL(path, process.env.URL), {
      method, headers, body: text, signal: AbortSignal.timeout(10000),
    });
    answer = await response.text();
  } catch (error) {
    steps.push(request);
    fail(request, 'an answer', error.cause?.message ?? error.message);
  }
  steps.push(`${request} -> ${response.status} ${answer.slice(0, 200)}`);
  let json;
  try {
    json = JSON.parse(answer);
  } catch {
    // Only the scenarios that read the body need it to be JSON.
  }
  return { request, status: response.status, body: json };
}

function fail(what, expected, got) {
  console.log(`Checked: ${what}\nExpected: ${expected}\nGot: ${got}`);
  console.log(`Last requests:\n  ${steps.slice(-12).join('\n  ')}`);
  process.exit(1);
}

export function same(what, got, expected) {
  if (!isDeepStrictEqual(got, expected)) fail(what, JSON.stringify(expected), JSON.stringify(got));
}

export function status(response, ...allowed) {
  if (!allowed.includes(response.status)) {
    fail(`status of ${response.request}`, allowed.join(' or '), response.status);
  }
  return response.body;
}

// The fields that the spec names; any others are allowed.
export const productOf = (p) => ({ sku: p?.sku, name: p?.name, priceCents: p?.priceCents, stock: p?.stock });
export const linesOf = (lines) =>
  lines?.map(({ sku, quantity }) => `${sku} x ${JSON.stringify(quantity)}`).sort();

export const line = (sku, quantity) => ({ sku, quantity });
export const put = (sku, body, headers) => call('PUT', `/products/${sku}`, body, headers);
export const get = (sku) => call('GET', `/products/${sku}`);
export const order = (lines, headers) => call('POST', '/orders', { lines }, headers);
export const cancel = (id, headers) => call('POST', `/orders/${encodeURIComponent(id)}/cancel`, undefined, headers);

// Sets a product up.
export async function product(sku, stock, priceCents = 100) {
  status(await put(sku, { name: `Item ${sku}`, priceCents, stock }), 200, 201);
}

export async function productIs(expected) {
  same(`product ${expected.sku}`, productOf(status(await get(encodeURIComponent(expected.sku)), 200)), expected);
}

export async function stockIs(expected) {
  const got = {};
  for (const sku of Object.keys(expected)) got[sku] = status(await get(sku), 200)?.stock;
  same('the stock after the requests below', got, expected);
}

export const run = (scenarios) => scenarios[process.argv[2]]();
