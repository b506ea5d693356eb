import { answers, cancel, create, linesOf, order, put, run, same, stockIs } from './lib.mjs';

const key = (value) => ({ 'Idempotency-Key': value });
const orderOf = (o) => ({ id: o?.id, lines: linesOf(o), totalCents: o?.totalCents });

// The spec does not say which success status a repeat has.
async function repeats(first, request) {
  const res = await request;
  same(`the first order comes back from ${res.step}`, orderOf(res.body), orderOf(first));
  same(`a 2xx status from ${res.step}`, res.status >= 200 && res.status < 300, true);
}

await run({
  async retry() {
    await create('mug', 6);
    const first = await answers(201, order([['mug', 2]], key('a')));
    await repeats(first, order([['mug', 2]], key('a')));
    await stockIs({ mug: 4 });
    const second = await answers(201, order([['mug', 2]], key('b')));
    same('another key gives another order', second.id !== first.id, true);
    await answers(201, order([['mug', 2]]));
    await repeats(first, order([['mug', 2]], key('a')));
    await repeats(second, order([['mug', 2]], key('b')));
    await stockIs({ mug: 0 });
  },
  async refused() {
    await create('mug', 1);
    await answers(409, order([['mug', 2]], key('a')));
    await answers(200, put('mug', { name: 'Mug', priceCents: 100, stock: 5 }));
    const first = await answers(201, order([['mug', 2]], key('a')));
    await repeats(first, order([['mug', 2]], key('a')));
    await stockIs({ mug: 3 });
  },
  async changed() {
    await create('mug', 10);
    const first = await answers(201, order([['mug', 2]], key('a')));
    await answers(200, put('mug', { name: 'Mug', priceCents: 999, stock: 20 }));
    await repeats(first, order([['mug', 2]], key('a')));
    await repeats(first, order([['mug', 5]], key('a')));
    await stockIs({ mug: 20 });
    await answers(200, cancel(first.id));
    await repeats(first, order([['mug', 2]], key('a')));
    await stockIs({ mug: 22 });
  },
  async together() {
    await create('mug', 20);
    const all = await Promise.all(Array.from({ length: 5 }, () => order([['mug', 2]], key('a'))));
    for (const res of all) await repeats(all[0].body, res);
    await stockIs({ mug: 18 });
  },
});
