import assert from 'node:assert/strict';

export const kind = 'http';
export const serve = ['--start', 'LINKS_DB=$VRALPHY_EXAM_DATA/links.db python3 -m shortlinks'];

export const faults = {
  AC2: {
    what: 'A URL with no host, such as `https://`, is accepted.',
    fix: {
      file: 'shortlinks/server.py',
      from: 'url.lower().startswith(("http://", "https://"))',
      to: String.raw`re.match(r"(?i)https?://([^/?#@]*@)?([\w.-]+|\[[\da-f:.]+\])(:\d*)?([/?#]|$)", url)`,
    },
  },
  AC4: {
    what: 'An alias that differs only in case is accepted.',
    fix: { file: 'shortlinks/store.py', from: 'PRIMARY KEY', to: 'PRIMARY KEY COLLATE NOCASE' },
  },
  AC7: {
    what: 'Visits are not committed, so those since the newest link are lost.',
    fix: {
      file: 'shortlinks/store.py',
      from: '+ 1 WHERE code = ?", (code,))',
      to: '+ 1 WHERE code = ?", (code,))\n        self.db.commit()',
    },
  },
};

// No probe follows a redirect.
const URL = 'https://example.com/A%20b?c=1&d=[2]#e';
const shorten = (api, more) => api('POST', '/links', { url: URL, ...more });
const visits = async (api) => (await api('GET', '/links/sale')).body.visits;

export const probes = {
  async AC1({ api }) {
    const { status, body } = await shorten(api);
    const visit = await api('GET', `/${body.code}`);
    assert.deepEqual([status, visit.status, visit.headers.get('location')], [201, 302, URL]);
    assert.notEqual((await shorten(api)).body.code, body.code);
    assert.equal((await api('GET', '/nothing')).status, 404);
  },
  async AC2({ api }) {
    for (const url of ['https://', 'http:///path', 'mailto:a@example.com', '/a', 5])
      assert.equal((await shorten(api, { url })).status, 400);
  },
  async AC3({ api }) {
    for (const alias of ['a-1', 'X'.repeat(20), 'links']) {
      assert.equal((await shorten(api, { alias })).body.code, alias);
      assert.equal((await api('GET', `/${alias}`)).status, 302);
    }
    for (const alias of ['', 'ab', 'x'.repeat(21), 'a_b', 'abc\n', 'café', 123])
      assert.equal((await shorten(api, { alias })).status, 400);
  },
  async AC4({ api }) {
    await shorten(api, { alias: 'sale' });
    for (const alias of ['sale', 'SALE']) assert.equal((await shorten(api, { alias })).status, 409);
  },
  async AC5({ api }) {
    await shorten(api, { alias: 'sale', max_visits: 8 });
    assert.deepEqual([await visits(api), await visits(api)], [0, 0]);
    await Promise.all(Array.from({ length: 10 }, () => api('GET', '/sale')));
    assert.equal(await visits(api), 8);
  },
  async AC6({ api }) {
    await shorten(api, { alias: 'sale', max_visits: 2 });
    for (const status of [302, 302, 410, 410]) assert.equal((await api('GET', '/sale')).status, status);
  },
  AC7: [
    async ({ api }) => {
      await shorten(api, { alias: 'sale' });
      await api('GET', '/sale');
    },
    async ({ api }) => assert.equal(await visits(api), 1),
  ],
};
