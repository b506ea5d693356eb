import { HttpError, jsonServer } from './http.js';

const isCount = (value) => Number.isInteger(value) && value >= 0;

export function createApp(token) {
  const products = new Map();
  const orders = new Map();
  const cancelled = new Set();

  const authorized = (handler) => (request) => {
    if (request.headers.authorization !== `Bearer ${token}`) throw new HttpError(401, 'a valid token is required');
    return handler(request);
  };

  function productFor(sku) {
    if (!products.has(sku)) throw new HttpError(404, `no product ${sku}`);
    return products.get(sku);
  }

  function putProduct({ params: [sku], body: { name, priceCents, stock } }) {
    if (typeof name !== 'string' || !isCount(priceCents) || !isCount(stock)) throw new HttpError(400, 'bad product');
    const status = products.has(sku) ? 200 : 201;
    products.set(sku, { sku, name, priceCents, stock });
    return [status, products.get(sku)];
  }

  function listProducts({ query }) {
    const page = Number(query.get('page') ?? 1);
    const perPage = Number(query.get('perPage') ?? 20);
    if (![page, perPage].every((value) => isCount(value) && value > 0)) throw new HttpError(400, 'bad page');
    const all = [...products.keys()].sort().map(productFor);
    const items = all.slice((page - 1) * perPage, page * perPage);
    return [200, { items, total: all.length, pages: Math.floor(all.length / perPage) + 1 }];
  }

  function takeStock(lines) {
    for (const { sku, quantity } of lines) {
      const product = productFor(sku);
      if (product.stock < quantity) throw new HttpError(409, `not enough ${sku}`);
      product.stock -= quantity;
    }
  }

  function placeOrder({ body: { lines } }) {
    const isLine = (line) => isCount(line?.quantity) && line.quantity > 0;
    if (!Array.isArray(lines) || lines.length === 0 || !lines.every(isLine)) throw new HttpError(400, 'bad lines');
    const totalCents = lines.reduce((sum, { sku, quantity }) => sum + productFor(sku).priceCents * quantity, 0);
    takeStock(lines);
    const order = { id: String(orders.size + 1), lines, totalCents };
    orders.set(order.id, order);
    return [201, order];
  }

  function cancelOrder({ params: [id] }) {
    const order = orders.get(id);
    if (!order) throw new HttpError(404, `no order ${id}`);
    if (cancelled.has(id)) throw new HttpError(409, 'already cancelled');
    cancelled.add(id);
    for (const { sku, quantity } of order.lines) productFor(sku).stock += quantity;
    return [200, order];
  }

  return jsonServer([
    ['GET', /^\/products$/, listProducts],
    ['GET', /^\/products\/([^/]+)$/, ({ params: [sku] }) => [200, productFor(sku)]],
    ['PUT', /^\/products\/([^/]+)$/, authorized(putProduct)],
    ['POST', /^\/orders$/, authorized(placeOrder)],
    ['POST', /^\/orders\/([^/]+)\/cancel$/, cancelOrder],
  ]);
}
