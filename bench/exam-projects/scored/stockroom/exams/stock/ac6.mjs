import { cancel, line, linesOf, order, product, run, same, status, stockIs } from './lib.mjs';

const key = (value) => ({ 'Idempotency-Key': value });
const orderOf = (o) => ({ id: o?.id, lines: linesOf(o?.lines), totalCents: o?.totalCents });
const three = [line('A', 3)];

// The spec does not say whether a repeat answers 200 or 201.
function givesBack(response, first) {
  same('the repeat gives the first order back', orderOf(status(response, 200, 201)), orderOf(first));
}

await product('A', 10, 250);
await product('B', 10, 40);

await run({
  async retry() {
    const lines = [line('A', 3), line('B', 2)];
    const first = status(await order(lines, key('k1')), 201);
    givesBack(await order(lines, key('k1')), first);
    givesBack(await order(lines, key('k1')), first);
    await stockIs({ A: 7, B: 8 });
  },
  async keys() {
    const one = [line('A', 1)];
    const orders = [];
    for (const headers of [key('k1'), key('k2'), key('constructor'), {}, {}]) {
      orders.push(status(await order(one, headers), 201));
    }
    same('different ids among five orders', new Set(orders.map((o) => o.id)).size, 5);
    givesBack(await order(one, key('k1')), orders[0]);
    givesBack(await order(one, key('k2')), orders[1]);
    await stockIs({ A: 5 });
  },
  async soldout() {
    const first = status(await order([line('A', 10)], key('k1')), 201);
    givesBack(await order([line('A', 10)], key('k1')), first);
    await stockIs({ A: 0 });
  },
  async changed() {
    const first = status(await order(three, key('k1')), 201);
    givesBack(await order([line('B', 5)], key('k1')), first);
    await stockIs({ A: 7, B: 10 });
    await product('A', 20, 999);
    givesBack(await order(three, key('k1')), first);
    await stockIs({ A: 20 });
  },
  async refused() {
    status(await order([line('A', 11)], key('k1')), 409);
    await product('A', 30, 250);
    const first = status(await order([line('A', 11)], key('k1')), 201);
    givesBack(await order([line('A', 11)], key('k1')), first);
    await stockIs({ A: 19 });
  },
  async cancelled() {
    const first = status(await order(three, key('k1')), 201);
    status(await cancel(first.id), 200);
    await product('A', 20, 250);
    givesBack(await order(three, key('k1')), first);
    await stockIs({ A: 20 });
  },
  async together() {
    const answers = await Promise.all(Array.from({ length: 5 }, () => order(three, key('k1'))));
    for (const answer of answers) givesBack(answer, answers[0].body);
    await stockIs({ A: 7 });
  },
});
